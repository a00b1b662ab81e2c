package dev.pannier.format.json;

import dev.pannier.format.Contents;
import dev.pannier.format.FileFormat;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.TextInput;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads files of JSON objects. A split only finds where each record ends; a mapper parses them, in parallel. */
public final class JsonFiles {
    /** How much is looked through for keys and their types where no columns are declared. */
    private static final long SURVEYED_BYTES = 32L << 20;

    private static final Schema RECORDS = Schema.of(new Column("record", ColumnType.STRING));

    private final ReadOptions options;

    public JsonFiles(ReadOptions options) {
        this.options = options;
    }

    public Batches read(Contents contents, Rejects rejects) throws IOException {
        Schema declared = options.columns();
        Schema schema = declared != null ? declared : new Survey().of(contents);
        JsonRowReader reader = declared != null
                ? JsonRowReader.ofDeclared(declared, options.json().recordColumn())
                : JsonRowReader.ofExactShape(schema);
        JsonRowReader rows = reader.withNullString(options.grid().nullString());
        return Batches.of(RECORDS, contents.splits(content -> open(content, schema.size())))
                .map(schema, batch -> rows.read((BytesVector) batch.column(0), batch.origin(), rejects));
    }

    /** Lines are read as lines where they can be, because then a broken record does not spoil the next. */
    private BatchReader open(Input content, int columns) throws IOException {
        FileFormat format = options.packing().formatOf(content.name());
        TextInput text = new TextInput(content, options.charset());
        try {
            text.skipLines(options.grid().skipLines());
            String first = text.peek(8).strip().lines().findFirst().orElse("").strip();
            boolean byLine = format == FileFormat.JSONL
                    && options.json().root() == null
                    && options.json().badEscapes() == JsonOptions.BadEscapes.FAIL
                    && !first.startsWith("[")
                    && !first.equals("{");
            return new RecordBatches(
                    content.name(), text, byLine ? new JsonLines(text) : new JsonValues(text, options.json()), columns);
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    private final class Survey {
        private final JsonShape shape = new JsonShape();
        private long length;
        private @Nullable Batch first;

        Schema of(Contents contents) throws IOException {
            boolean stoppedEarly = contents.find(this::look).isPresent();
            Optional<Schema> schema =
                    stoppedEarly ? shape.ofSample(options.spelling()) : shape.ofAll(options.spelling());
            if (schema.isEmpty() && first != null) {
                // Reading the records says what is wrong with them.
                JsonRowReader.ofShape(RECORDS)
                        .read((BytesVector) first.column(0), first.origin(), Rejects.NONE_ALLOWED);
                throw new PannierException(first.origin().source() + " has only empty objects; set columns");
            }
            return schema.orElseThrow(contents::noColumns);
        }

        private Optional<Input> look(Input content) throws IOException {
            try (BatchReader reader = open(content, 1)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    BytesVector records = (BytesVector) batch.column(0);
                    first = first == null ? batch : first;
                    shape.add(records);
                    length += records.totalBytes();
                    if (length > SURVEYED_BYTES) {
                        return Optional.of(content);
                    }
                }
                return Optional.empty();
            }
        }
    }
}

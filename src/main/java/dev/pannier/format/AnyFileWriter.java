package dev.pannier.format;

import dev.pannier.format.csv.CsvEncoder;
import dev.pannier.format.json.JsonRowWriter;
import dev.pannier.format.parquet.ParquetWriter;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.text.Conversion;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Writes files in whichever format the options or their names say. */
public final class AnyFileWriter implements FileWriter {
    private static final int MAX_LEVEL = 9;
    private static final int MAX_ZSTD_LEVEL = 19;

    private final WriteOptions options;

    public AnyFileWriter(WriteOptions options) {
        this.options = options;
    }

    @Override
    public void check(String name) {
        FileFormat format = options.packing().formatOf(name);
        Compression compression = options.packing().compressionOf(name);
        if (format == FileFormat.JSON || format == FileFormat.XLSX || compression == Compression.ZIP) {
            throw new ConfigurationException(name + ": " + (compression == Compression.ZIP ? compression : format)
                    + " can be read but not written; write .csv (with excel=true for spreadsheets), .tsv, .jsonl or"
                    + " .parquet, and add .gz, .bz2 or .zst to compress text");
        }
        if (format == FileFormat.PARQUET
                && (Compression.of(name) != Compression.NONE || compression == Compression.BZIP2)) {
            throw new ConfigurationException(
                    name
                            + ": Parquet is compressed inside; end the name with .parquet and set compression to gzip, zstd or none");
        }
        Integer level = options.compressionLevel();
        int most = compression == Compression.ZSTD ? MAX_ZSTD_LEVEL : MAX_LEVEL;
        if (level != null && (level < 1 || level > most)) {
            throw new ConfigurationException("compressionLevel must be from 1 to " + most + " for " + name);
        }
    }

    @Override
    public BatchWriter<?> open(String name, Schema schema, OutputStream out, Rejects rejects) throws IOException {
        check(name);
        FileFormat format = options.packing().formatOf(name);
        Schema written = asWritten(schema, format);
        BatchWriter<?> writer;
        if (format == FileFormat.PARQUET) {
            writer = new ParquetWriter(
                    written, options.packing().compression(), options.compressionLevel(), out, rejects);
        } else {
            TextEncoder encoder = format == FileFormat.JSONL
                    ? jsonLines(written)
                    : new CsvEncoder(written, format, options.csv(), options.lineEnd(), options.charset());
            BlockOutput blocks =
                    new BlockOutput(out, options.packing().compressionOf(name), options.compressionLevel());
            writer = new TextFileWriter(written, encoder, options.charset(), blocks, rejects);
        }
        return converting(Conversion.ofBatches(schema, written, options.zone(), rejects), writer);
    }

    private TextEncoder jsonLines(Schema schema) {
        JsonRowWriter json = new JsonRowWriter(schema);
        byte[] lineEnd = options.lineEnd().text().getBytes(StandardCharsets.UTF_8);
        return (batch, out, _) -> {
            for (int row = 0; row < batch.size(); row++) {
                json.write(batch, row, out);
                out.write(lineEnd);
            }
        };
    }

    /** The columns with the types and spellings that this sink asks for. How the source spelled them plays no part. */
    private Schema asWritten(Schema schema, FileFormat format) {
        List<Column> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            columns.add(new Column(column.name(), column.type()));
        }
        Schema stated = options.columns();
        for (Column column : stated == null ? List.<Column>of() : stated.columns()) {
            int index = schema.require(column.name(), "columns");
            if (!column.type().untyped()) {
                columns.set(index, column.named(schema.column(index).name()));
            }
        }
        if (format == FileFormat.PARQUET) {
            columns.replaceAll(column -> column.type().equals(ColumnType.ANY_DECIMAL)
                    ? new Column(column.name(), ParquetWriter.WIDEST_DECIMAL)
                    : column);
        }
        return new Schema(columns.stream().map(this::spelled).toList());
    }

    private Column spelled(Column column) {
        Kind kind = column.type().kind();
        Spelling spelling = column.spelling().within(options.spelling());
        if (spelling.pattern() == null && (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)) {
            spelling = spelling.withPattern(options.spelling().pattern());
        }
        return new Column(
                column.name(), column.type(), spelling.pattern() == null ? spelling : spelling.orZone(options.zone()));
    }

    private static <T> BatchWriter<T> converting(UnaryOperator<Batch> conversion, BatchWriter<T> writer) {
        return new BatchWriter<>() {
            @Override
            public T prepare(Batch batch) throws IOException {
                return writer.prepare(conversion.apply(batch));
            }

            @Override
            public void write(T prepared) throws IOException {
                writer.write(prepared);
            }

            @Override
            public void finish() throws IOException {
                writer.finish();
            }
        };
    }
}

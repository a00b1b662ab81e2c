package dev.pannier.format.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.TextInput;
import dev.pannier.format.grid.Cells;
import dev.pannier.format.grid.Grid;
import dev.pannier.format.grid.Layout;
import dev.pannier.format.grid.Sample;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One open CSV file. FastCSV reads it for as long as it is standard, and a {@link DialectTokenizer} from there on. */
final class CsvGrid implements Grid {
    private final Input content;
    private final ReadOptions options;
    private final String delimiter;
    private final Sample sample;
    private final Notation notation;
    private TextInput text;
    private @Nullable Standard standard;
    private @Nullable DialectTokenizer dialect;

    CsvGrid(Input content, ReadOptions options, TextInput text, String delimiter, Sample sample) {
        this.content = content;
        this.options = options;
        this.text = text;
        this.delimiter = delimiter;
        this.sample = sample;
        notation = new Notation("line", delimiter, options.csv().quoteText());
    }

    @Override
    public Notation notation() {
        return notation;
    }

    @Override
    public Sample sample() {
        return sample;
    }

    @Override
    public void start(Layout layout, Schema schema) throws IOException {
        text.skipLines(layout.firstLine() - text.line());
        if (!options.csv().isStandard() || delimiter.length() > 1) {
            useDialect();
        }
    }

    private void useDialect() {
        dialect = new DialectTokenizer(content.name(), text, text.line(), options.csv(), delimiter);
    }

    @Override
    public boolean read(Cells into) throws IOException {
        if (dialect != null) {
            try {
                return dialect.read(into);
            } catch (CharacterCodingException _) {
                throw text.undecodable(dialect.line());
            }
        }
        if (standard == null) {
            standard = new Standard(into);
        }
        try {
            return standard.read();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw text.undecodable(standard.line);
            }
            throw e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof RuntimeException ours) {
                throw ours;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            text.close();
            text = new TextInput(content, options.charset());
            text.skipLines(standard.line - 1);
            useDialect();
            return read(into);
        }
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private final class Standard extends CsvCallbackHandler<Cells> {
        private final Cells into;
        private final long linesSkipped = text.line() - 1;
        private final Iterator<Cells> records;
        private long line;

        Standard(Cells into) {
            this.into = into;
            records = CsvReader.builder()
                    .fieldSeparator(delimiter.charAt(0))
                    .quoteCharacter((char) options.csv().quote())
                    .allowUnclosedQuote(false)
                    .skipEmptyLines(false)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .maxBufferSize(Utf8.MAX_FIELD_LENGTH)
                    .build(this, text)
                    .iterator();
        }

        boolean read() {
            if (!records.hasNext()) {
                return false;
            }
            records.next().end();
            return true;
        }

        @Override
        protected void beginRecord(long startingLine) {
            line = linesSkipped + startingLine;
            into.begin(line);
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            into.add(buffer, offset, length, quoted);
        }

        @Override
        protected Cells buildRecord() {
            return into;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        /** The count is checked where the cells are gathered. */
        @Override
        protected int getFieldCount() {
            return 1;
        }

        @Override
        protected void setEmpty() {
            into.add(new char[0], 0, 0, false);
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {}
    }
}

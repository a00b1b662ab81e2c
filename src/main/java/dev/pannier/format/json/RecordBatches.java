package dev.pannier.format.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.pannier.format.TextInput;
import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Origin;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.text.JsonText;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One file's JSON records, still unparsed, as batches of one column. */
final class RecordBatches implements BatchReader {
    private final String file;
    private final TextInput text;
    private final Records records;
    private final int maxRows;
    private int expectedBytes;

    /** Finds the records in a text. */
    interface Records {
        /** Appends the next record and returns the line that it starts on, or 0 at the end. */
        long next(ByteBuilder out) throws IOException;

        /** The line that has been reached. */
        long line();
    }

    RecordBatches(String file, TextInput text, Records records, int columns) {
        this.file = file;
        this.text = text;
        this.records = records;
        maxRows = Batch.targetRows(columns);
    }

    @Override
    public @Nullable Batch next() throws IOException {
        BytesVector values = new BytesVector(ColumnType.STRING, maxRows, expectedBytes);
        LongVector lines = new LongVector(ColumnType.LONG, maxRows);
        try {
            while (values.size() < maxRows && values.totalBytes() < Batch.TARGET_BYTES) {
                long line = records.next(values.nextValue());
                if (line == 0) {
                    break;
                }
                values.endValue();
                lines.addLong(line);
            }
        } catch (CharacterCodingException _) {
            throw text.undecodable(records.line());
        } catch (JsonProcessingException e) {
            throw failure("the text is not JSON: " + JsonText.reason(e), e);
        } catch (BadValueException e) {
            throw failure("the record " + e.reason(), e);
        }
        expectedBytes = Math.min(values.totalBytes(), Batch.TARGET_BYTES) + 8192;
        return values.size() == 0 ? null : new Batch(List.of(values), Origin.of(file, "line", lines));
    }

    private PannierException failure(String reason, Exception cause) {
        return new PannierException(new Place(file, "line", records.line()) + ": " + reason, cause);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}

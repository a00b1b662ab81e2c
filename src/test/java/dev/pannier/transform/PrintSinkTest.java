package dev.pannier.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.FileFormat;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Extract;
import dev.pannier.run.TransientException;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestRows;
import dev.pannier.testing.TestSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrintSinkTest {
    @Test
    void printsNoRowTwiceWhenTheSourceIsCutOff(@TempDir Path state) {
        TestSource cutOff = new TestSource(Extent.WHOLE, reading -> new Extract() {
            @Override
            public Batches batches() {
                return TestRows.batches(Schema.of(new Column("id", ColumnType.LONG)), List.of(List.of(1L)));
            }

            @Override
            public Map<String, String> finish() {
                throw new TransientException("the connection was lost", new IOException());
            }
        });
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FormatOptions format = new FormatOptions();
        format.setFormat(FileFormat.CSV);
        PrintSink sink = new PrintSink(format.writer(ZoneOffset.UTC), () -> new PrintStream(out));

        try (Loads loads = new Loads(state)) {
            assertThatThrownBy(() -> loads.run(cutOff, sink)).hasMessage("the connection was lost");
        }
        assertThat(out).hasToString("id\n1\n");
    }
}

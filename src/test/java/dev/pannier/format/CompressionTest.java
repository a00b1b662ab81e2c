package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.rows;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.TestFiles.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
    private static byte[] gzip(String... members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String member : members) {
            try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void everyGzipMemberIsReadAndNoneMayBeCutShort() throws IOException {
        byte[] both = gzip("id\n1\n", "2\n");
        assertThat(untyped().read(new Memory("a.csv.gz", both))).containsExactly(row("1"), row("2"));
        int first = gzip("id\n1\n").length;
        for (int length = 0; length < both.length; length++) {
            Memory cut = new Memory("a.csv.gz", Arrays.copyOf(both, length));
            if (length != first) {
                assertThatThrownBy(() -> columns("id long").read(cut)).hasMessageContaining("a.csv.gz is damaged");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv.zst", "a.csv.bz2"})
    void otherStreamsMayNotBeCutShortEither(String name) {
        byte[] whole = untyped().write(name, rows("id long", row(1L))).bytes();
        for (int length = 0; length < whole.length; length++) {
            Memory cut = new Memory(name, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> columns("id long").read(cut)).hasMessageContaining("is damaged");
        }
    }

    @Test
    void anArchivesFilesAreReadInNameOrder() throws IOException {
        Memory zip = TestFiles.zip(
                "a.zip",
                Map.of("d/2.csv", "id\n2\n", "d/1.csv", "id\n1\n", "__MACOSX/d/._1.csv", "\0", "notes.txt", "Hello\n"));
        assertThat(untyped().with(o -> o.setEntry("*.csv")).read(zip)).containsExactly(row("1"), row("2"));
        assertThatThrownBy(() -> untyped().read(zip)).hasMessageContainingAll("a.zip!/notes.txt", "entry");
        RoundTripTest.assertDamageIsReported(
                "a.zip",
                TestFiles.zip("a.zip", Map.of("1.csv", "id\n1\n2\n3\n")).bytes());
    }

    @Test
    void aFileThatSwellsWithoutEndIsRefused() throws IOException {
        String text = "a\n" + ("x".repeat(1 << 16) + "\n").repeat(1100);
        for (Memory bomb : List.of(new Memory("a.csv.gz", gzip(text)), TestFiles.zip("a.zip", Map.of("a.csv", text)))) {
            assertThatThrownBy(() -> untyped().read(bomb)).hasMessageContaining("maxExpansion");
        }
    }
}

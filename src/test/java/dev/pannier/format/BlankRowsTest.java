package dev.pannier.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlankRowsTest {
    @TempDir
    Path dir;

    private LoadReport copy(String csv) throws IOException {
        Files.writeString(dir.resolve("in.csv"), csv);
        return new InProcess(dir)
                .once("- from: {uri: 'files:{{dir}}/in.csv', steps: [to: 'files:{{dir}}/out.csv']}")
                .reports()
                .get(0)
                .loads()
                .get(0);
    }

    @Test
    void reportsRowsOfDelimiters() throws IOException {
        LoadReport load = copy("a,b\n1,2\n,\n3,4\n,\n");

        assertThat(load.count(Count.WRITTEN)).isEqualTo(2);
        assertThat(load.notes()).singleElement().asString().contains("2 blank rows", "in.csv, line 3", "keepBlankRows");
    }

    @Test
    void reportsEmptyLinesAtTheEndOfOneColumn() throws IOException {
        assertThat(copy("a\n\n1\n\n").notes()).singleElement().asString().contains("1 blank row", "line 4");
    }

    @Test
    void saysNothingOfLinesThatCannotBeRows() throws IOException {
        assertThat(copy("a,b\n1,2\n\n3,4\n\n").notes()).isEmpty();
    }
}

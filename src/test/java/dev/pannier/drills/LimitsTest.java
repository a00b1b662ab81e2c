package dev.pannier.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.pannier.testing.Cli;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real processes that run into the limits of their machine. */
@DisabledOnOs(OS.WINDOWS)
class LimitsTest {
    private static final String ROUTE = """
            - route:
                id: copy
                from:
                  uri: "files:in.csv"
                  parameters: {read: new, settle: "0", moveTo: done}
                  steps:
                    - to: "files:{{out}}"
            """;

    @TempDir
    Path folder;

    private static String csv(int rows, int values) {
        return IntStream.range(0, rows)
                .mapToObj(id -> id + "," + id % values + "," + "x".repeat(100) + "\n")
                .collect(Collectors.joining("", "id,shop,text\n", ""));
    }

    private Cli cli(String csv) {
        return new Cli(folder).file("route.yaml", ROUTE).file("in.csv", csv);
    }

    private List<Path> filesIn(String name) throws IOException {
        try (Stream<Path> paths = Files.walk(folder.resolve(name))) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    /** A limit on file size fails a write part-way just as a full disk does, and needs no privilege to set up. */
    @Test
    void losesNothingWhenTheDiskFills() throws IOException {
        String csv = csv(100_000, 10);
        Files.createDirectory(folder.resolve("out"));

        Cli.Result full = cli(csv).ulimit("-f 8000").run("run", "route.yaml", "-p", "out=out/{part}.csv");

        assertThat(full.exitCode()).isEqualTo(1);
        assertThat(full.err()).hasLineCount(1).contains("cannot write out/", "Nothing was published");
        assertThat(folder.resolve("out")).isEmptyDirectory();

        assertThat(new Cli(folder)
                        .run("run", "route.yaml", "-p", "out=out/{part}.csv")
                        .exitCode())
                .isZero();
        assertThat(Files.mismatch(filesIn("out").get(0), folder.resolve("done/in.csv")))
                .isEqualTo(-1);
    }

    @Test
    void namesAFolderThatItMayNotWrite() throws IOException {
        Path out = Files.createDirectory(
                folder.resolve("out"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("r-x------")));
        assumeFalse(Files.isWritable(out), "permissions do not bind this user");

        Cli.Result refused = cli(csv(3, 1)).run("run", "route.yaml", "-p", "out=out/x/{part}.csv");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).hasLineCount(1).contains("cannot write in " + out, "Change its permissions");
        assertThat(folder.resolve("in.csv")).exists();
    }

    /** The class path alone takes some 300 of the open files. */
    @Test
    void splitsByTenThousandValuesInASmallHeapWithFewOpenFiles() throws IOException {
        Cli.Result result = cli(csv(200_000, 10_000))
                .ulimit("-n 512")
                .run("run", "route.yaml", "-p", "out=out/{column:shop}-{part}.csv.gz");

        assertThat(result.exitCode()).as(result.err()).isZero();
        List<Path> files = filesIn("out");
        assertThat(files).hasSize(10_000);
        try (InputStream in = new GZIPInputStream(Files.newInputStream(files.get(0)))) {
            assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8)).hasLineCount(21);
        }
    }
}

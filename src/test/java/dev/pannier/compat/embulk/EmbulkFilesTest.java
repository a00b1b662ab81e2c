package dev.pannier.compat.embulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.cli.InProcess;
import dev.pannier.compat.Migration;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.testing.Cli;
import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EmbulkFilesTest {
    private static final Path CASES = Path.of("src/test/resources/embulk");
    private static final String IN = "in: {type: file, path_prefix: ./in, parser: {%s}}\n";
    private static final String OUT =
            "out: {type: file, path_prefix: ./out., file_ext: csv, formatter: {type: csv, newline: LF, %s}}\n";
    private static final String A_AND_B = "type: csv, columns: [{name: a, type: long}, {name: b, type: string}]";

    @TempDir
    Path folder;

    static Stream<String> cases() {
        return Stream.of(CASES.toFile().list((parent, name) -> !name.startsWith(".")))
                .sorted();
    }

    /** Each case's {@code expected} folder holds what Embulk 0.11.5 wrote. */
    @ParameterizedTest
    @MethodSource("cases")
    void writesWhatEmbulkWrote(String name) throws IOException {
        Path source = CASES.resolve(name);
        for (String input : source.toFile().list((parent, file) -> file.startsWith("input"))) {
            Files.copy(source.resolve(input), folder.resolve(input));
        }
        Migration migration = new Migration(folder).file("config.yml", Files.readString(source.resolve("config.yml")));

        migration.load("config.yml");
        takeOutput(source.resolve("expected"));
        migration.loadRoutes(migration.convert("config.yml"));
        takeOutput(source.resolve("expected"));
    }

    private void takeOutput(Path expected) throws IOException {
        String[] names = expected.toFile().list();
        assertThat(folder.toFile().list((parent, file) -> file.startsWith("out")))
                .containsExactlyInAnyOrder(names);
        for (String name : names) {
            assertThat(folder.resolve(name)).hasSameBinaryContentAs(expected.resolve(name));
            Files.delete(folder.resolve(name));
        }
    }

    private String through(String input, String parser, String filters, String formatter) {
        return new Migration(folder)
                .file("in.txt", input)
                .file("config.yml", IN.formatted(parser) + "filters: [" + filters + "]\n" + OUT.formatted(formatter))
                .load("config.yml")
                .read("out.000.00.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~ 1 , x \\n~                | trim_if_not_quoted: true                       | 1,x\\n
            #no\\n1,x\\n\\n2,y           | comment_line_marker: '#'                       | 1,x\\n2,y\\n
            a,b\\n1,x\\n                | header_line: true                              | 1,x\\n
            1,"x\\n                     | quote: null                                    | 1,""\"x"\\n
            1,"x\\"\\n                  | escape: null                                   | 1,x\\\\n
            1::x\\n                     | delimiter: '::'                                | 1,x\\n
            1,x\\ry\\n                  | line_delimiter_recognized: LF                  | 1,"x\\ny"\\n
            1,"x "y" z"\\n              | quotes_in_quoted_fields: ACCEPT_STRAY_QUOTES_ASSUMING_NO_DELIMITERS_IN_FIELDS | 1,"x ""y"" z"\\n
            """)
    void csvParserOptions(String input, String option, String output) {
        assertThat(through(lines(input), A_AND_B + ", " + option, "", "header_line: false"))
                .isEqualTo(lines(output));
    }

    private static String lines(String text) {
        return text.replace("\\n", "\n").replace("\\r", "\r");
    }

    @Test
    void unquotedOutputEscapesDelimitersAndLineBreaks() {
        assertThat(through("1,\"x,\"\"y\nz\"\n", A_AND_B, "", "quote_policy: NONE"))
                .isEqualTo("a,b\n1,x\\,\"y\\\nz\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            2024-03-01 09:15:00            | format: '%F %T', timezone: Asia/Tokyo        | '%FT%T%:z'           | 2024-03-01T00:15:00+00:00
            2024-03-01 09:15:00.25 +0900   | format: '%F %T.%L %Z'                        | '%s%L'               | 1709252100250
            2024-03-01 09:15:00 UTC        | format: '%F %T %z'                           | '%-m/%-d/%y %l%p %Z' | 3/1/24  9AM UTC
            ~Fri Mar  1 09:15:00 2024~     | format: '%c'                                 | '%A %e %B'           | Friday  1 March
            20240301091500123              | format: '%Y%m%d%H%M%S%L'                     | '%H''%M %3N at %%'   | 09'15 123 at %
            1709284500.5                   | format: '%s.%N'                              | '%T.%1N'             | 09:15:00.5
            09:15                          | format: '%R', date: 2024-03-01, timezone: JST | '%F %R'             | 2024-03-01 00:15
            01.03.2024                     | format: 'java:dd.MM.uuuu'                    | 'java:uuuu-DDD'      | 2024-061
            """)
    void timeFormats(String input, String column, String format, String output) {
        String parser = "type: csv, columns: [{name: t, type: timestamp, " + column + "}]";

        assertThat(through(input + "\n", parser, "", "header_line: false, default_timestamp_format: " + format))
                .isEqualTo(output + "\n");
    }

    @Test
    void jsonColumnsByNameAndPointer() {
        String parser =
                "type: json, root: /rows, flatten_json_array: true, invalid_string_escapes: UNESCAPE, columns: ["
                        + "{name: id, type: long}, {name: city, type: string, element_at: /address/0}, {name: at, type: timestamp, format: '%Y%m%d'}]";

        assertThat(through(
                        "{\"rows\": [{\"id\": 1, \"address\": [\"K\\obe\\\\\"], \"at\": \"20240301\"}, {\"id\": 2}]}",
                        parser,
                        "",
                        "default_timestamp_format: '%F'"))
                .isEqualTo("id,city,at\n1,Kobe\\,2024-03-01\n2,,\n");
    }

    @Test
    void filters() {
        String parser =
                "type: csv, columns: [{name: 1st Name, type: string}, {name: b, type: string}, {name: 1ST-name, type: string}, {name: x, type: long}]";
        String filters = """
                {type: rename, columns: {b: Long_Winded_Name}, rules: [{rule: upper_to_lower},
                  {rule: character_types, pass_types: [a-z, 0-9], pass_characters: _}, {rule: first_character_types, pass_types: [a-z], prefix: c},
                  {rule: regex_replace, match: 'winded_(.)', replace: '$1'}, {rule: truncate, max_length: 8}, {rule: unique_number_suffix, digits: 2}]},
                {type: remove_columns, remove: [x, absent], accept_unmatched_columns: true},
                {type: speedometer, speed_limit: 250000}""".replace("\n", "");

        assertThat(through("p,q,r,1\n", parser, filters, "")).isEqualTo("c1st_nam,long_nam,c1st_nam_02\np,q,r\n");
    }

    @Test
    void jsonLinesGzippedUnderAnyName() throws IOException {
        new Migration(folder)
                .file("in/deep/1.csv", "1,\"{\"\"k\"\":\n2}\",20240301\n")
                .file("config.yml", """
                        in:
                          type: file
                          path_prefix: ./in
                          parser: {type: csv, columns: [{name: a, type: long}, {name: b, type: string}, {name: t, type: timestamp, format: '%Y%m%d'}]}
                        out:
                          type: file
                          path_prefix: ./part
                          sequence_format: -%d
                          file_ext: .data
                          encoders: [{type: gzip, level: 6}]
                          formatter: {type: jsonl, json_columns: [b], timezone: Asia/Tokyo, date_format: "yyyy-MM-dd'T'HH:mmZ"}
                        """)
                .load("config.yml");

        try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.resolve("part-0.data")))) {
            assertThat(in).hasContent("{\"a\":1,\"b\":{\"k\":2},\"t\":\"2024-03-01T09:00+0900\"}\n");
        }
    }

    @Test
    void aBadRowFailsTheRunUnlessTheConfigSaysOtherwise() {
        Migration migration = new Migration(folder).file("in.csv", "1,x\nbanana,y\n");

        InProcess.Result strict = migration
                .file("config.yml", IN.formatted(A_AND_B) + OUT.formatted(""))
                .run("config.yml");
        assertThat(strict.exitCode()).isEqualTo(1);
        assertThat(strict.error()).contains("in.csv, line 2, column a", "stop_on_invalid_record: false");
        assertThat(folder.resolve("out.000.00.csv")).doesNotExist();

        migration
                .file("config.yml", IN.formatted(A_AND_B + ", stop_on_invalid_record: false") + OUT.formatted(""))
                .load("config.yml");
        assertThat(migration.read("out.000.00.csv")).isEqualTo("a,b\n1,x\n");
        assertThat(Files.isDirectory(folder.resolve(".pannier/rejects"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            out: {type: bigquery}                                   | line 2: out.type is bigquery, which is not supported
            out: {type: stdout, print_column_names: true}           | line 2: out.print_column_names is not a setting that Pannier knows here. Did you mean prints_column_names?
            out: {type: file, path_prefx: x}                        | out.path_prefix is required. Is it misspelled as path_prefx?
            out: {type: 'null'}\\nfilters: [{type: typecast}]        | filters[0].type is typecast
            out: {type: null}\\nexec: {max_thread: 1}                | exec.max_thread is not a setting
            out: {type: stdout, timezone: Asia/Seol}                | Did you mean Asia/Seoul
            out: {type: mysql, password: *hunter2}                  | line 2: this is not valid YAML
            out: {type: mysql, password: "hunter2\\q"}               | line 2: this is not valid YAML
            out:\\n  password: @hunter2                              | line 3: this is not valid YAML
            out:\\n  password: !hunter2                              | line 3: a value that starts with ! needs quotes
            out:\\n  password: {{ env.X }}                           | must end in .yml.liquid
            """)
    void mistakesAreNamedWithoutShowingSecrets(String rest, String message) {
        Migration migration = new Migration(folder).file("config.yml", IN.formatted(A_AND_B) + lines(rest));

        assertThatThrownBy(() -> migration.run("config.yml"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void pastedFromAPageWithAnchorsAndAByteOrderMark() {
        String config =
                "\uFEFFtext: &text {type: string}\r\nin:\r\n~~type:~file\r\n~~path_prefix: ./in\r\n~ parser:\r\n~ ~ type: csv\r\n~ ~ columns:\r\n"
                        + "~ ~ -~{name: 'a~b',~<<: *text}\r\n" + OUT.formatted("");

        assertThat(new Migration(folder)
                        .file("in.csv", "x\n")
                        .file("config.yml", config.replace('~', '\u00a0'))
                        .load("config.yml")
                        .read("out.000.00.csv"))
                .isEqualTo("a\u00a0b\nx\n");
    }

    @Test
    void carriesOnFromTheDiffFileAndPrintsAsEmbulkDoes() throws IOException {
        Cli cli = new Cli(folder)
                .file("in_1.csv", "old,20240101\n")
                .file("in_2.csv", "\"a, b\",20240102\n")
                .file("diff.yml", "in: {last_path: in_1.csv}\nout: {}\n")
                .file(
                        "config.yml",
                        IN.formatted(
                                        "type: csv, columns: [{name: s, type: string}, {name: t, type: timestamp, format: '%Y%m%d'}]")
                                + "out: {type: stdout}\n");

        assertThat(cli.run("run", "config.yml", "-c", "diff.yml").out()).isEqualTo("a, b,20240102\n");
        assertThat(Files.readString(folder.resolve("diff.yml"))).contains("last_path: 'in_2.csv'");
        Cli.Result idle = cli.run("run", "config.yml", "-c", "diff.yml");
        assertThat(idle.exitCode()).as(idle.err()).isZero();
        assertThat(idle.out()).isEmpty();
    }

    @Test
    void fromOneBucketToAnother() {
        S3Server s3 = S3Server.shared();
        String from = s3.newBucket();
        String to = s3.newBucket();
        Stream.of("1.csv", "2.csv", "3.txt", "4/5.csv", "6.csv")
                .forEach(key -> s3.put(from, "logs/" + key, ("1," + key + "\n").getBytes(StandardCharsets.UTF_8)));
        String account = "endpoint: '%s', access_key_id: %s, secret_access_key: %s"
                .formatted(s3.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY);
        Migration migration =
                new Migration(folder).file("copy.yml.liquid", """
                in: {type: s3, bucket: %s, path_prefix: logs/, last_path: logs/1.csv, path_match_pattern: 'csv$', total_file_count_limit: 2, %s, parser: {%s}}
                out:
                  {type: s3, bucket: %s, path_prefix: '{{ "now" | date: "%%Y-%%m-%%d %%H:%%M" }}/{{ "now" | date: "%%S" }}', file_ext: .csv, %s, formatter: {type: csv}}
                """.formatted(from, account, A_AND_B, to, account));

        migration.load("copy.yml.liquid");
        assertThat(s3.keys(to)).containsExactly("2024-03-01 08:15/30.000.00.csv", "2024-03-01 08:15/30.001.00.csv");
        assertThat(s3.text(to, "2024-03-01 08:15/30.001.00.csv")).isEqualTo("a,b\r\n1,4/5.csv\r\n");

        String route = migration.convert("copy.yml.liquid");
        assertThat(route).doesNotContain(S3Server.SECRET_KEY).contains("{run:yyyy-MM-dd HH:mm}/{run:ss}");
        for (String side : List.of("in", "out")) {
            migration
                    .property("copy." + side + ".accessKey", S3Server.ACCESS_KEY)
                    .property("copy." + side + ".secretKey", S3Server.SECRET_KEY);
        }
        migration.property("pannier.at", "2024-03-01T23:00:05Z").loadRoutes(route);
        assertThat(s3.keys(to)).hasSize(4).contains("2024-03-02 08:00/05.001.00.csv");
    }

    /** Only translated: nothing is sent to these addresses. */
    @Test
    void anEndpointWithoutASchemeIsHttps() {
        String out =
                "out: {type: s3, bucket: b, path_prefix: p, file_ext: '', endpoint: '127.0.0.1:9', access_key_id: key1, secret_access_key: key2, formatter: {type: csv}}";

        assertThat(new Migration(folder)
                        .file("config.yml", IN.formatted(A_AND_B) + out)
                        .convert("config.yml"))
                .contains("https://127.0.0.1:9");
    }
}

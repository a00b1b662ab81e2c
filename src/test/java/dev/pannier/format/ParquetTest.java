package dev.pannier.format;

import static dev.pannier.format.TestFiles.columns;
import static dev.pannier.format.TestFiles.file;
import static dev.pannier.format.TestFiles.rows;
import static dev.pannier.format.TestFiles.untyped;
import static dev.pannier.testing.TestRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.TestFiles.Memory;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.testing.TestRows;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DuckDB is the independent reader and writer. */
class ParquetTest {
    private static Connection duck;

    @TempDir
    private Path folder;

    @BeforeAll
    static void connect() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
        query("SET autoinstall_known_extensions = false");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duck.close();
    }

    private static List<String> query(String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = duck.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    values.add(result.getString(1));
                }
            }
        }
        return values;
    }

    private Input copy(String select, String options) throws SQLException {
        Path file =
                Files.exists(folder.resolve("a.parquet")) ? folder.resolve("b.parquet") : folder.resolve("a.parquet");
        query("COPY (" + select + ") TO '" + file + "' (FORMAT parquet" + options + ")");
        return Input.of(file);
    }

    @ParameterizedTest
    @CsvSource({",snappy,V1", "ZSTD,zstd,V2", "GZIP,gzip,V1", "NONE,lz4_raw,V2", "NONE,uncompressed,V1"})
    void everyTypeSurvivesTheTripThroughDuckDb(Compression ours, String theirs, String version) throws Exception {
        List<List<Object>> rows = RandomRows.of(4, 5000);
        Schema schema = ColumnsOption.parse(RandomRows.COLUMNS);
        Memory written =
                untyped().with(o -> o.setCompression(ours)).write("out.parquet", TestRows.batches(schema, rows));
        String select = "FROM '" + Files.write(folder.resolve("out.parquet"), written.bytes()) + "'";
        assertThat(String.join(", ", query("SELECT column_type FROM (DESCRIBE " + select + ")")))
                .isEqualTo("BIGINT, BOOLEAN, BIGINT, DOUBLE, DECIMAL(12,2), DECIMAL(38,9), VARCHAR, BLOB, DATE, TIME,"
                        + " TIMESTAMP, TIMESTAMP WITH TIME ZONE, JSON");
        assertThat(query("SELECT count(*) " + select + " WHERE id >= 4990")).containsExactly("10");
        Input back = copy(select, ", ROW_GROUP_SIZE 2048, COMPRESSION " + theirs + ", PARQUET_VERSION " + version);
        assertThat(untyped().open(back).schema()).hasToString(schema.toString());
        assertThat(RandomRows.comparable(untyped().read(back))).isEqualTo(RandomRows.comparable(rows));
    }

    @Test
    void typesThatOnlyOthersWrite() throws SQLException {
        Input file = copy(
                "SELECT 18446744073709551614::UBIGINT a, 4294967295::UINTEGER b, (-3)::TINYINT c, 0.1::FLOAT d, 1.5::DECIMAL(4,1) e,"
                        + " '2024-03-01 09:15:00.123456789'::TIMESTAMP_NS f, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::UUID g",
                "");
        assertThat(untyped().read(file))
                .containsExactly(row(
                        new BigDecimal("18446744073709551614"),
                        4294967295L,
                        -3L,
                        0.1,
                        new BigDecimal("1.5"),
                        LocalDateTime.parse("2024-03-01T09:15:00.123456789"),
                        "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
    }

    @Test
    void columnsAreMatchedByNameAndNestedOnesMustBeLeftOut() throws SQLException {
        Input first = copy("SELECT {'x': 1, 'y': [2]} nested, 1 id, '2024-03-01' sold", "");
        Input second = copy("SELECT DATE '2024-03-02' SOLD, 2::BIGINT id", "");
        assertThatThrownBy(() -> untyped().read(first)).hasMessageContaining("\"nested\" is nested");
        assertThat(columns("id, sold date").read(first, second))
                .containsExactly(row(1L, LocalDate.of(2024, 3, 1)), row(2L, LocalDate.of(2024, 3, 2)));
    }

    @Test
    void nothingIsRoundedToFit() {
        assertThatThrownBy(() -> untyped().write("out.parquet", rows("at time", row(LocalTime.ofNanoOfDay(1)))))
                .hasMessageContaining("finer than the microseconds");
    }
}

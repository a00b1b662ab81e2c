package dev.pannier.transform.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Step;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TestRows;
import dev.pannier.transform.Passage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random expressions over random rows must give what PostgreSQL gives. */
class AgainstPostgresTest {
    private static final ZoneId ZONE = ZoneId.of("America/Denver");
    private static final int EXPRESSIONS = Integer.getInteger("expressions", 100);
    private static final Schema SCHEMA = Schema.of(
            new Column("id", ColumnType.LONG),
            new Column("a", ColumnType.LONG),
            new Column("b", ColumnType.LONG),
            new Column("price", ColumnType.decimal(8, 2)),
            new Column("wide", ColumnType.ANY_DECIMAL),
            new Column("x", ColumnType.DOUBLE),
            new Column("s", ColumnType.STRING),
            new Column("t", ColumnType.STRING),
            new Column("flag", ColumnType.BOOLEAN),
            new Column("d", ColumnType.DATE),
            new Column("ts", ColumnType.TIMESTAMP),
            new Column("i", ColumnType.INSTANT));

    private static final List<List<Object>> ROWS = new ArrayList<>();
    private static Connection postgres;

    @BeforeAll
    static void fill() throws SQLException {
        postgres = new Sql(PostgresServer.shared().newDatabase())
                .execute(
                        "create table sample (id bigint, a bigint, b bigint, price numeric(8,2), wide numeric, x float8,"
                                + " s text, t text, flag boolean, d date, ts timestamp, i timestamptz)")
                .connect();
        Random random = new Random(7);
        try (Statement statement = postgres.createStatement();
                PreparedStatement insert =
                        postgres.prepareStatement("insert into sample values (?,?,?,?,?,?,?,?,?,?,?,?)")) {
            statement.execute("set time zone '" + ZONE + "'");
            for (long id = 0; id < 80; id++) {
                List<Object> row = randomRow(id, random);
                ROWS.add(row);
                for (int i = 0; i < row.size(); i++) {
                    insert.setObject(
                            i + 1, row.get(i) instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : row.get(i));
                }
                insert.execute();
            }
        }
    }

    private static List<Object> randomRow(long id, Random random) {
        LocalDate day = LocalDate.of(2023, 12, 25).plusDays(random.nextInt(80));
        // Daytime only: the hour that a zone skips has no one right answer.
        LocalDateTime time = day.atTime(6 + random.nextInt(6), random.nextInt(60), 0, random.nextInt(2) * 123_456_000);
        List<Object> row = TestRows.row(
                id,
                random.nextLong(-9, 10),
                random.nextLong(-2, 3),
                BigDecimal.valueOf(random.nextInt(-60, 60) * 5L, 2),
                new BigDecimal(new BigInteger(random.nextBoolean() ? 8 : 72, random), 20 - random.nextInt(2))
                        .add(BigDecimal.valueOf(random.nextInt(-3, 3))),
                random.nextInt(-20, 20) / 4.0,
                randomText(random),
                randomText(random),
                random.nextBoolean(),
                day.plusDays(random.nextInt(-1, 2)),
                time,
                time.plusHours(14).toInstant(ZoneOffset.UTC));
        IntStream.range(1, row.size())
                .filter(column -> random.nextInt(8) == 0)
                .forEach(column -> row.set(column, null));
        return row;
    }

    private static String randomText(Random random) {
        List<String> letters = List.of("a", "a", "b", "A", " ", "%", "_", "金", "額", "😀");
        return random.ints(random.nextInt(5), 0, letters.size())
                .mapToObj(letters::get)
                .collect(Collectors.joining());
    }

    @AfterAll
    static void disconnect() throws SQLException {
        postgres.close();
    }

    @Test
    void whereKeepsTheSameRows() throws SQLException {
        RandomSql sql = new RandomSql(1);
        for (int i = 0; i < EXPRESSIONS * 3; i++) {
            String condition = sql.of("bool", 1 + i % 4);
            assertThat(firstColumn(condition, () -> new Where(condition, ZONE)))
                    .as(condition)
                    .isEqualTo(ask("select id from sample where " + condition + " order by id", Long.class));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bool", "long", "decimal", "double", "text", "date", "timestamp", "instant"})
    void selectGivesTheSameValues(String type) throws SQLException {
        Class<?> wanted = switch (type) {
            case "date" -> LocalDate.class;
            case "timestamp" -> LocalDateTime.class;
            case "instant" -> OffsetDateTime.class;
            default -> Object.class;
        };
        RandomSql sql = new RandomSql(type.hashCode());
        for (int i = 0; i < EXPRESSIONS; i++) {
            String expression = sql.of(type, 1 + i % 4);
            assertThat(firstColumn(expression, () -> new Select(expression + " AS result", ZONE)))
                    .as(expression)
                    .isEqualTo(ask("select " + expression + " from sample order by id", wanted));
        }
    }

    private static List<Object> firstColumn(String sql, Supplier<Step> step) {
        try {
            return Passage.of(SCHEMA, ROWS, step.get()).rows().stream()
                    .map(row -> comparable(row.get(0)))
                    .toList();
        } catch (ConfigurationException e) {
            throw new AssertionError(e.getMessage() + " in " + sql, e);
        }
    }

    private static List<Object> ask(String query, Class<?> type) throws SQLException {
        List<Object> values = new ArrayList<>();
        try (Statement statement = postgres.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                values.add(comparable(type == Object.class ? result.getObject(1) : result.getObject(1, type)));
            }
        }
        return values;
    }

    private static Object comparable(Object value) {
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        return value instanceof OffsetDateTime time ? time.toInstant() : value;
    }
}

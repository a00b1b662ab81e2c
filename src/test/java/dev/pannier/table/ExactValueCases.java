package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.ColumnType;
import dev.pannier.run.Count;
import dev.pannier.run.Repeat;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.source.ReadMode;
import dev.pannier.table.source.Selection;
import dev.pannier.table.source.TableFeed;
import dev.pannier.testing.TestSink;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Values that other tools are known to bend, written by the sink and read back by the source. */
abstract class ExactValueCases extends TableCases {
    private static final String HEADER = "id,x";

    ExactValueCases(TestDatabase db) {
        super(db);
    }

    private void createColumn(ColumnType type) {
        sql.execute("create table t (id int primary key, x " + db.type(type) + ")");
    }

    private List<Object> read(ReadMode mode) {
        Selection all = new Selection(
                Optional.empty(), List.of("x"), Optional.empty(), Selection.ZeroDates.REJECT, ZoneOffset.UTC);
        TestSink sink = new TestSink("append", Repeat.DUPLICATES);
        assertThat(loads.fire(new TableFeed(db.database, "t", List.of(), all, mode), sink))
                .allSatisfy(run -> assertThat(run.error()).isEmpty());
        return sink.rows().stream().map(row -> row.get(0)).toList();
    }

    @Test
    void storesANulOrNamesItsRowAndColumn() {
        createColumn(ColumnType.STRING);
        String[] lines = {"1,a", "2,ab\0cd", "3,c"};
        if (db.is(Product.POSTGRESQL)) {
            assertThat(failure(text(HEADER, lines), "mode=append")).contains("line 2, column x");
        } else {
            load(text(HEADER, lines), "mode=append");
            assertThat(read(new ReadMode.All())).containsExactlyInAnyOrder("a", "ab\0cd", "c");
        }
    }

    @Test
    void keepsEveryDigitOfADecimalAndNeverRoundsOne() {
        createColumn(ColumnType.decimal(28, 8));
        load(text(HEADER, "1,0.00000007", "2,12345678901234567890.12345678"), "mode=append");
        assertThat(read(new ReadMode.All()))
                .containsExactlyInAnyOrder(
                        new BigDecimal("0.00000007"), new BigDecimal("12345678901234567890.12345678"));

        sql.execute("create table narrow (x decimal(10,4))");
        for (String value : List.of("0.00000007", "12345678901234567890.1234")) {
            assertThatThrownBy(() -> loadInto("narrow", text("x", value), "mode=append"))
                    .hasMessageContainingAll("line 1, column x", value);
        }
    }

    @Test
    void keepsTheDigitsOfAnUnsignedBigintAlsoAsTheCursor() {
        createColumn(ColumnType.decimal(20, 0));
        ReadMode cursor = new ReadMode.New(List.of("x"), List.of(), Optional.of(Duration.ZERO), Optional.empty());
        for (int id = 2; id <= 4; id++) {
            load(text(HEADER, id + ",1844674407370955161" + id), "mode=append");
            assertThat(read(cursor)).containsExactly(new BigDecimal("1844674407370955161" + id));
        }
        assertThat(read(cursor)).isEmpty();
    }

    @Test
    void takesZeroDatesForBadRowsAndAnEarlyYearAsItIs() {
        createColumn(ColumnType.DATE);
        loads.maxRejects("2");
        assertThat(load(text(HEADER, "1,0000-00-00", "2,2020-05-00", "3,0007-03-02"), "mode=append")
                        .count(Count.REJECTED))
                .isEqualTo(2);
        assertThat(read(new ReadMode.All())).containsExactly(LocalDate.of(7, 3, 2));
    }

    @Test
    void keepsATimeThatTheJvmsZoneSkipped() {
        LocalDateTime skipped = LocalDateTime.of(1988, 5, 8, 2, 30);
        assertThat(ZoneId.of("Asia/Seoul").getRules().getValidOffsets(skipped)).isEmpty();
        createColumn(ColumnType.TIMESTAMP);
        load(text(HEADER, "1,1988-05-08 02:30:00"), "mode=append", "zone=Asia/Seoul");
        assertThat(read(new ReadMode.All())).containsExactly(skipped);
    }
}

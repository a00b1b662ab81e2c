package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.Batches;
import dev.pannier.rows.ColumnType;
import dev.pannier.run.Count;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code delete}. Unless a test says otherwise, the run starts on 1 March 2024. */
abstract class DeleteCases extends TableCases {
    private static final String HEADER = "id,sold";
    private static final String BY_DAY = "windowColumn=sold";

    DeleteCases(TestDatabase db) {
        super(db);
    }

    private void createSales(ColumnType type, String... lines) {
        sql.execute("create table t (id int, sold " + db.type(type) + ")");
        load(text(HEADER, lines), "mode=append");
    }

    private List<String> ids() {
        return sql.rows("select id from t order by 1");
    }

    @Test
    void replacesEveryMomentOfTheWindowAndNoOther() {
        createSales(
                ColumnType.TIMESTAMP,
                "1,2024-02-28 23:59:59.999999",
                "2,2024-02-29 00:00:00",
                "3,2024-03-01 23:59:59.999999",
                "4,2024-03-02 00:00:00");
        Batches input = text(HEADER, "5,2024-02-29 12:00:00", "6,2024-03-01 23:59:59.999999");
        assertThat(counts(load(input, "mode=delete", BY_DAY, "window=last 2 days")))
                .isEqualTo("2 inserted, 2 deleted");
        assertThat(ids()).containsExactly("1", "4", "5", "6");
    }

    @Test
    void countsDaysInTheRoutesZone() {
        createSales(
                ColumnType.INSTANT,
                "1,2024-03-01T14:59:59Z",
                "2,2024-03-01T15:00:00Z",
                "3,2024-03-02T14:59:59.5Z",
                "4,2024-03-02T15:00:00Z");
        loads.at(Instant.parse("2024-03-01T16:00:00Z"));
        load(text(HEADER, "5,2024-03-02 00:00:00"), "mode=delete", BY_DAY, "window=last 1 day", "zone=Asia/Tokyo");
        assertThat(ids()).containsExactly("1", "4", "5");
    }

    @Test
    void replacesTheDaysThatTheInputHolds() {
        createSales(ColumnType.DATE, "1,2024-01-01", "2,2024-01-02", "3,2024-01-03", "4,2024-01-04", "5,");
        load(text(HEADER, "6,2024-01-04", "7,2024-01-01", "8,2024-01-03"), "mode=delete", BY_DAY, "window=input");
        assertThat(ids()).containsExactly("2", "5", "6", "7", "8");
    }

    @Test
    void refusesARowThatTheNextRunWouldDuplicate() {
        createSales(ColumnType.DATE, "1,2024-03-01");
        Batches input = text(HEADER, "2,2024-03-01", "3,2024-02-29", "4,");
        assertThat(failure(input, "mode=delete", BY_DAY, "window=this month"))
                .contains("line 2", "2024-03-01..2024-03-31", "outside=skip");
        assertThat(load(input, "mode=delete", BY_DAY, "window=this month", "outside=skip")
                        .count(Count.FILTERED))
                .isEqualTo(2);
        assertThat(ids()).containsExactly("2");
    }

    @Test
    void doesNotLetOneDayEraseAWeek() {
        createSales(ColumnType.DATE, "1,2024-02-26", "2,2024-03-01");
        Batches input = text(HEADER, "3,2024-03-01");
        assertThat(failure(input, "mode=delete", BY_DAY, "window=last 7 days"))
                .contains("rows for 2024-02-26", "allowEmpty");
        assertThat(failure(text(HEADER), "mode=delete", BY_DAY, "window=input")).contains("allowEmpty");
        load(input, "mode=delete", BY_DAY, "window=2024-02-27..2024-03-01");
        assertThat(ids()).containsExactly("1", "3");
        load(input, "mode=delete", BY_DAY, "window=last 2 months", "allowEmpty=true");
        assertThat(ids()).containsExactly("3");
    }

    @Test
    void replacesTheRowsThatMeetABoundCondition() {
        createTable("1, 'o''hare'", "2, 'o''hare'", "3, 'other'");
        String[] options = {
            "mode=delete",
            "where=name = :shop and id > :least -- or :nothing",
            "param.shop=o'hare",
            "param.least=1",
            "outside=fail"
        };
        Batches input = text("id,name", "4,o'hare", "5,other");
        assertThat(failure(input, options)).contains("line 2", "outside=skip");
        options[4] = "outside=skip";
        assertThat(counts(load(input, options))).isEqualTo("1 inserted, 1 deleted");
        assertThat(ids()).containsExactly("1", "3", "4");
    }

    @Test
    void keepsRowsThatOthersReferTo() {
        sql.execute(
                "create table t (id int primary key, sold date)",
                "create table child (parent int, foreign key (parent) references t (id) on delete cascade)");
        load(text(HEADER, "1,2024-02-01", "2,2024-03-01", "3,2024-03-01"), "mode=append");
        sql.execute("insert into child values (1), (2)");
        assertThat(failure(text(HEADER, "3,2024-03-01"), "mode=delete", BY_DAY, "window=input"))
                .containsIgnoringCase("table child");
        assertThat(counts(load(text(HEADER, "2,2024-03-01"), "mode=delete", BY_DAY, "window=input")))
                .isEqualTo("1 unchanged, 1 deleted");
        assertThat(ids()).containsExactly("1", "2");
        assertThat(sql.rows("select * from child")).hasSize(2);
    }
}

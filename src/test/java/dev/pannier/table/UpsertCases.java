package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.Schema;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.Repeat;
import dev.pannier.run.Sink;
import dev.pannier.testing.TestSource;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** {@code upsert}. */
abstract class UpsertCases extends TableCases {
    private static final String HEADER = "id,name";

    UpsertCases(TestDatabase db) {
        super(db);
    }

    @Test
    void countsWhatItDidAndLeavesAbsentColumnsAlone() {
        sql.execute(
                "create table t (id int primary key, name varchar(9), note varchar(9) default 'new')",
                "insert into t values (1, 'same', 'x'), (2, 'case', 'y'), (3, null, 'z'), (4, 'kept', 'w')");
        LoadReport report = load(text(HEADER, "1,same", "2,CASE", "3,", "5,new"), "mode=upsert");
        assertThat(counts(report)).isEqualTo("1 inserted, 1 updated, 2 unchanged");
        assertThat(contents()).containsExactly("1|same|x", "2|CASE|y", "3|null|z", "4|kept|w", "5|new|new");
    }

    @Test
    void letsTheLastRowWinInABatchAcrossBatchesAndAcrossFiles() {
        createTable("7, 'stored'");
        List<String> first = numbered(6000, "old");
        first.add(10, "7,new");
        first.add("8,new");
        Schema schema = text(HEADER).schema();
        Batches files = Batches.of(schema, List.of(split(schema, "a", first), split(schema, "b", List.of("9,new"))));
        LoadReport report = load(files, "mode=upsert");
        assertThat(sql.rows("select id from t where name = 'new' order by 1")).containsExactly("7", "8", "9");
        assertThat(report.count(Count.SUPERSEDED)).isEqualTo(3);
        assertThat(report.count(Count.WRITTEN)).isEqualTo(6000);
    }

    @Test
    void letsTheGreatestVersionWin() {
        sql.execute(
                "create table t (id int primary key, version int, name varchar(9))",
                "insert into t values (1, 5, 'stored')");
        load(
                text("id,version,name", "1,4,late", "2,10,first", "2,10,tie", "2,9,older", "2,,none"),
                "mode=upsert",
                "latestBy=version");
        assertThat(contents()).containsExactly("1|5|stored", "2|10|tie");
    }

    @Test
    void matchesByCompositeKeysThatHaveNoIndex() {
        sql.execute(
                "create table t (shop varchar(9), item " + db.type(ColumnType.STRING) + ", stock int)",
                "insert into t values ('a', 'x', 1), ('a', 'x', 2), ('b', 'x', 3)");
        LoadReport report =
                load(text("shop,item,stock", "a,x,9", "a,y,4", "b,x,3", "a,x,2"), "mode=upsert", "keys=shop, item");
        assertThat(counts(report)).isEqualTo("1 inserted, 1 updated, 1 unchanged");
        assertThat(contents()).containsExactlyInAnyOrder("a|x|2", "a|x|2", "a|y|4", "b|x|3");
        assertThat(failure(text("shop", "a"), "mode=upsert")).contains("no primary key", "keys");
    }

    @Test
    void takesANullKeyForABadRow() {
        createTable();
        assertThat(failure(text(HEADER, "1,a", ",b"), "mode=upsert"))
                .contains("line 2, column id", "key cannot be NULL");
        assertThat(failure(text("name", "a"), "mode=upsert")).containsIgnoringCase("id, which the input lacks");
    }

    @Test
    void deletesFlaggedRows() {
        createTable("1, 'a'", "2, 'b'", "3, 'c'");
        Batches input =
                text("gone,id,name", "true,1,", "true,2,", "false,2,back", ",4,d", "false,5,e", "1,5,", "true,9,");
        assertThat(counts(load(input, "mode=upsert", "deleteFlag=gone")))
                .isEqualTo("1 inserted, 1 updated, 2 unchanged, 1 deleted");
        assertThat(contents()).containsExactly("2|back", "3|c", "4|d");
    }

    @Test
    void carriesOutTombstonesEvenWithoutAVersion() throws IOException {
        sql.execute("create table t (id int primary key, version int not null)", "insert into t values (1, 5), (2, 5)");
        Schema schema = text("id,version").schema();
        Batch rows =
                text("id,version", "1,9", "1,", "2,9", "2,", "2,6").reader().next();
        LongVector flags = new LongVector(ColumnType.BOOLEAN, 5);
        LongStream.of(0, 1, 0, 1, 0).forEach(flags::addLong);
        Batch batch = new Batch(rows.columns(), rows.origin().withDeletes(flags));
        Batches input = Batches.of(schema, List.of(() -> new ArrayDeque<>(List.of(batch))::poll))
                .carryingDeletes();
        assertThat(failure(input, "mode=append")).contains("line 2", "mode=upsert");
        load(input, "mode=upsert", "latestBy=version");
        assertThat(contents()).containsExactly("2|6");
    }

    @Test
    void updatesByTheGivenExpressions() {
        sql.execute(
                "create table t (id int primary key, total int, name varchar(9))",
                "insert into t values (1, 5, 'kept')");
        Sink sink = sink("t", "mode=upsert", "set=total = coalesce(T.total, 0) + S.total");
        loads.run(TestSource.of(text("id,total,name", "1,5,a", "2,3,b")), sink);
        assertThat(contents()).containsExactly("1|10|kept", "2|3|b");
        assertThat(sink.repeat()).isEqualTo(Repeat.DUPLICATES);
    }

    @Test
    void agreesWithAMapOverRandomLoads() {
        createTable();
        Random random = new Random(3);
        Map<Integer, String> expected = new TreeMap<>();
        for (int round = 0; round < 6; round++) {
            boolean replaces = round % 3 == 2;
            List<String> lines = new ArrayList<>();
            if (replaces) {
                expected.clear();
            }
            for (int i = 0; i < 200; i++) {
                int id = random.nextInt(300) * 1_000_003 - 150_000_000;
                String name = "n" + random.nextInt(3);
                if (!replaces || !expected.containsKey(id)) {
                    lines.add(id + "," + name);
                    expected.put(id, name);
                }
            }
            load(text(HEADER, lines), replaces ? "mode=truncate" : "mode=upsert");
            assertThat(contents())
                    .isEqualTo(expected.entrySet().stream()
                            .map(row -> row.getKey() + "|" + row.getValue())
                            .toList());
        }
    }

    @Test
    void countsWholeRowsExactly() {
        createTable("0, 'zero'", "1, 'same'", "2, 'case'", "3, 'space'", "4, 'kept'");

        LoadReport report =
                load(text(HEADER, "0,zero", "1,same", "2,CASE", "3,space ", "5,new", "6,new"), "mode=upsert");

        assertThat(counts(report)).isEqualTo("2 inserted, 2 updated, 2 unchanged");
        assertThat(contents()).containsExactly("0|zero", "1|same", "2|CASE", "3|space ", "4|kept", "5|new", "6|new");
    }

    @Test
    void neverUpdatesARowThatClashesInAnotherUniqueColumn() {
        sql.execute(
                "create table t (id int primary key, name varchar(9) unique, n int)",
                "insert into t values (1, 'a', 1)");

        assertThat(failure(text("id,name,n", "2,a,2"), "mode=upsert")).contains("line 1");
    }
}

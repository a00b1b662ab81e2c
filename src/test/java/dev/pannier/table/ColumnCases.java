package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Names;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.run.Count;
import dev.pannier.run.LoadReport;
import dev.pannier.run.RunListener;
import dev.pannier.table.dialect.Catalog;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.Table;
import dev.pannier.testing.Loads;
import dev.pannier.testing.TestRows;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Names, new tables and columns, and values that fit or do not. */
abstract class ColumnCases extends TableCases {
    ColumnCases(TestDatabase db) {
        super(db);
    }

    @Test
    void worksWithAwkwardNames() {
        String header = "group,from,unit price,金額,a\"b`c]'?";
        loadInto("order", text(header, "1,2024-03-01,1.50,7,x"), "mode=append", "create=true", "keys=group");
        loadInto("order", text(header, "1,2024-03-01,2.50,7,x", "2,2024-02-01,1,8,y"), "mode=truncate");
        loadInto("order", text(header, "2,2024-02-01,1,9,y"), "mode=upsert");
        loadInto("order", text(header, "3,2024-03-01,1,5,z"), "mode=delete", "windowColumn=from", "window=input");
        String table = db.dialect.quote(db.dialect.nameForNew("order"));
        assertThat(sql.rows("select " + db.dialect.quote("金額") + " from " + table + " order by 1"))
                .containsExactly("5", "9");
    }

    @Test
    void findsTablesAndColumnsWhateverTheirCase() throws SQLException {
        String orders = db.dialect.quote("ORDERS");
        sql.execute("create table " + orders + " (id int, name varchar(9))");
        String schema = db.with(connection -> db.dialect.searchPath(connection).get(0));
        loadInto("orders", text(" NAME ,Id", "a,1"), "mode=append");
        loadInto(schema.toUpperCase(Locale.ROOT) + ".Orders", text("id", "2"), "mode=append");
        assertThat(sql.rows("select * from " + orders + " order by 1")).containsExactly("1|a", "2|null");
        assertThatThrownBy(() -> loadInto("ordres", text("id", "1"), "mode=append"))
                .hasMessageContainingAll("Did you mean ORDERS?", "create=true");
        assumeTrue(!db.is(Product.SQLITE) && !db.is(Product.SQL_SERVER), "names cannot differ by case alone there");
        sql.execute("create table " + db.dialect.quote("Orders") + " (id int)");
        assertThatThrownBy(() -> loadInto("orders", text("id", "1"), "mode=append"))
                .hasMessageContainingAll("\"ORDERS\"", "\"Orders\"");
    }

    @Test
    void addsAColumnOnlyWhenAskedTo() {
        createTable("1, 'a'", "2, 'b'");
        Batches input = text("id,name,nmae", "1,a,5", "2,b,");
        assertThat(failure(input, "mode=upsert"))
                .contains("\"nmae\"", "evolve=true")
                .containsIgnoringCase("did you mean name");
        assertThat(failure(text("id", "3"), "mode=append"))
                .containsIgnoringCase("column name")
                .contains("NOT NULL");
        loads.dryRun(true);
        assertThat(counts(load(input, "mode=upsert", "evolve=true"))).isEqualTo("1 updated, 1 unchanged");
        assertThat(contents()).containsExactly("1|a", "2|b");
        loads.dryRun(false);
        assertThat(counts(load(input, "mode=upsert", "evolve=true"))).isEqualTo("1 updated, 1 unchanged");
        assertThat(contents()).containsExactly("1|a|5", "2|b|null");
    }

    @Test
    void keepsANewColumnOnlyIfItsLoadLands() {
        createTable("1, 'a'");
        assertThat(failure(text("id,name,new one", "2,b,5", "x,c,6"), "mode=append", "evolve=true"))
                .contains("line 2");
        assertThat(failure(text("id,name,new one", "2,b,5", "1,c,6"), "mode=append", "evolve=true"))
                .contains("line 2");

        loads.maxRejects("1");
        LoadReport report = load(text("id,name,new one", "2,b,5", "x,c,6"), "mode=append", "evolve=true");
        assertThat(report.count(Count.REJECTED)).isEqualTo(1);
        assertThat(contents()).containsExactly("1|a|null", "2|b|5");
    }

    @Test
    void keepsANewColumnThatWasFilledJustBeforeAKill() {
        createTable("1, 'a'");
        loads.crashAt(RunListener.Stage.COMMITTED);
        assertThatThrownBy(() -> load(text("id,name,extra", "1,a,5"), "mode=upsert", "evolve=true"))
                .isInstanceOf(Loads.Crash.class);
        load(text("id,name", "1,b"), "mode=upsert");
        assertThat(contents()).containsExactly("1|b|5");
    }

    @Test
    void fillsDefaultsIdentitiesAndComputedColumnsAsAnInsertDoes() {
        sql.execute("create table t (id " + db.identity() + ", n int, state varchar(9) default 'new', twice "
                + db.computed("n * 2") + ")");
        load(text("n", "5", "3"), "mode=append");
        load(text("n,state", "4,", "3,x"), "mode=upsert", "keys=n");
        load(text("id,n", "100,1"), "mode=append");
        assertThat(sql.rows("select n, state, twice from t order by id"))
                .containsExactly("5|new|10", "3|x|6", "4|null|8", "1|new|2");
        assertThat(failure(text("n,twice", "1,2"), "mode=append"))
                .containsIgnoringCase("column twice")
                .contains("rows:drop");
    }

    @Test
    void createsATableWhoseTypesFitTheWholeInput() {
        List<String> lines = new ArrayList<>(IntStream.range(0, 5000)
                .mapToObj(id -> id + ",3,3,2024-03-01,a")
                .toList());
        lines.add("5000,3.6,007,,b");
        load(text("id,amount,code,sold,kind", lines), "mode=upsert", "create=true", "keys=id", "sqlTypes=kind char(1)");
        Table table = db.with(connection -> new Catalog(connection, db.dialect).require("t"));
        assertThat(table.columns().stream().map(column -> column.type().kind().name()))
                .containsExactly("LONG", "DECIMAL", "STRING", "DATE", "STRING");
        assertThat(table.primaryKey()).map(Names::fold).containsExactly("id");
        assertThat(table.columns().get(4).typeName()).matches("char|bpchar|character");
        assertThat(sql.rows("select amount, code from t where amount > 3.5 and amount < 10"))
                .containsExactly("3.6|007");
    }

    @Test
    void createsColumnsThatHoldEveryType() {
        Schema schema = ColumnsOption.parse(
                "k string, b boolean, l long, d double, n decimal(28,8), y bytes, a date, c time, s timestamp, i instant, j json");
        List<Object> values = TestRows.row(
                "k",
                true,
                Long.MIN_VALUE,
                0.1,
                new BigDecimal("12345678901234567890.12345678"),
                new byte[] {0, -1, '\\'},
                LocalDate.of(7, 3, 2),
                LocalTime.of(23, 59, 59, 999_999_000),
                LocalDateTime.of(1988, 5, 8, 2, 30),
                Instant.parse("2024-03-01T00:00:00.000001Z"),
                "{\"a\": [1]}");
        List<Object> nulls = new ArrayList<>(Collections.nCopies(values.size(), null));
        nulls.set(0, "K");
        Batches input = TestRows.batches(schema, List.of(values, nulls));
        assertThat(counts(load(input, "mode=upsert", "create=true", "keys=k"))).isEqualTo("2 inserted");
        assertThat(counts(load(input, "mode=upsert"))).isEqualTo("2 unchanged");
        assertThat(sql.rows("select l, n from t where l is not null"))
                .containsExactly(Long.MIN_VALUE + "|12345678901234567890.12345678");
    }

    @Test
    void leavesNoTableBehindAfterAFailedRun() {
        Schema schema = Schema.of(new Column("id", ColumnType.LONG));
        Batches repeated = TestRows.batches(schema, List.of(List.of(1L), List.of(1L)));
        assertThatThrownBy(() -> load(repeated, "mode=append", "create=true", "keys=id"))
                .hasMessageContaining("line 2");
        assertThat(db.tableNames()).doesNotContain("t");
    }

    @Test
    void rejectsRowsThatDoNotFitUpToTheLimit() {
        sql.execute("create table t (id int primary key, amount decimal(5,2) not null)", "insert into t values (0, 1)");
        List<String> lines = numbered(100, "");
        List<String> bad = List.of("abc", "1.234", "1000", "", "1e9", "-");
        IntStream.range(0, 6).forEach(i -> lines.set(i * 10, (i * 10 + 1) + "," + bad.get(i)));
        loads.maxRejects("5");
        assertThat(failure(text("id,amount", lines), "mode=truncate")).contains("more bad rows");
        loads.maxRejects("6");
        LoadReport report = load(text("id,amount", lines), "mode=truncate");
        assertThat(report.count(Count.REJECTED)).isEqualTo(6);
        assertThat(contents()).hasSize(94);
    }
}

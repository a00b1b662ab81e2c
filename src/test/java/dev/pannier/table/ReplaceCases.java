package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.LoadReport;
import dev.pannier.table.dialect.Product;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** {@code append} and {@code truncate}. */
abstract class ReplaceCases extends TableCases {
    private static final String HEADER = "id,name";

    ReplaceCases(TestDatabase db) {
        super(db);
    }

    @Test
    void changesOnlyWhatDiffers() {
        createTable("1, 'same'", "2, 'case'", "3, 'gone'", "5, 'pad'");
        LoadReport report = load(text(HEADER, "1,same", "2,CASE", "4,new", "5,pad "), "mode=truncate");
        assertThat(contents()).containsExactly("1|same", "2|CASE", "4|new", "5|pad ");
        assertThat(counts(report)).isEqualTo("1 inserted, 2 updated, 1 unchanged, 1 deleted");
    }

    @Test
    void rewritesWhenMostRowsDiffer() {
        createTable();
        assertThat(counts(load(text(HEADER, numbered(5000, "a")), "mode=truncate")))
                .isEqualTo("5000 inserted");
        assertThat(counts(load(text(HEADER, numbered(4500, "a")), "mode=truncate")))
                .isEqualTo("4500 unchanged, 500 deleted");
        assertThat(counts(load(text(HEADER, numbered(5000, "b")), "mode=truncate")))
                .isEqualTo("5000 inserted, 4500 deleted");
        assertThat(sql.number("select count(*) from t where name like 'b%'")).isEqualTo(5000);
    }

    @Test
    void letsTwoRowsSwapAUniqueValue() {
        sql.execute(
                "create table t (id int primary key, name varchar(9) unique)",
                "insert into t values (1, 'a'), (2, 'b')");
        load(text(HEADER, "1,b", "2,a"), "mode=truncate");
        assertThat(contents()).containsExactly("1|b", "2|a");
    }

    @Test
    void givesAbsentColumnsWhatANewRowWouldGet() {
        sql.execute(
                "create table t (id int primary key, note varchar(9), state varchar(9) default 'new')",
                "insert into t values (1, 'old', 'old')");
        load(text("id,state", "1,old"), "mode=truncate");
        assertThat(contents()).containsExactly("1|null|old");
        load(text("id", "1"), "mode=truncate");
        assertThat(contents()).containsExactly("1|null|new");
    }

    @Test
    void showsTheOldRowsThroughoutALoadThatFailsAtItsLastRow() {
        assumeTrue(!db.is(Product.SQL_SERVER), "readers wait there unless the database uses snapshots");
        createTable("-1, 'a'", "-2, 'b'", "-3, 'c'");
        List<String> lines = numbered(10_000, "n");
        lines.set(9999, "10000,");
        Set<Long> seen = ConcurrentHashMap.newKeySet();
        Batches watched = text(HEADER, lines);
        watched = watched.map(watched.schema(), batch -> {
            seen.add(sql.number("select count(*) from t"));
            return batch;
        });
        assertThat(failure(watched, "mode=truncate")).contains("in.csv, line 10000, column name", "NOT NULL");
        whenStaged(() -> seen.add(sql.number("select count(*) from t")));
        load(text(HEADER, numbered(10_000, "n")), "mode=truncate");
        assertThat(seen).containsExactly(3L);
        assertThat(contents()).hasSize(10_000);
    }

    @Test
    void refusesAnEmptyOrShrunkenInput() {
        createTable("1, 'a'");
        assertThat(failure(text(HEADER), "mode=truncate")).contains("allowEmpty");
        assertThat(failure(Batches.of(Schema.of(), List.of()), "mode=truncate", "clear=truncate"))
                .contains("allowEmpty");
        assertThat(failure(text(HEADER, numbered(1500, "n")), "mode=truncate", "minRows=1501"))
                .contains("1500 rows", "minRows=1501");
        assertThat(counts(load(Batches.of(Schema.of(), List.of()), "mode=truncate", "allowEmpty=true")))
                .isEqualTo("1 deleted");
        assertThat(contents()).isEmpty();
    }

    @Test
    void namesTheRowOfARepeatedKey() {
        createTable("1, 'a'");
        List<String> lines = numbered(6000, "n");
        lines.set(5000, "7,again");
        assertThat(failure(text(HEADER, lines), "mode=truncate")).contains("in.csv, line 5001");
        assertThat(failure(text(HEADER, lines), "mode=truncate", "clear=truncate"))
                .contains("in.csv, line 5001");
        assertThat(failure(text(HEADER, "1,a", "2,b", "1,a"), "mode=truncate"))
                .containsIgnoringCase("id = 1")
                .contains("line 3", "line 1");
        assertThat(failure(text(HEADER, "2,b", "1,c", "3,d"), "mode=append")).contains("in.csv, line 2");
    }

    @Test
    void refusesARepeatedKeyThatNoIndexGuards() {
        sql.execute("create table t (code varchar(9))", "insert into t values ('a')");
        assertThat(failure(text("code", "b", "a"), "mode=append", "keys=code")).contains("line 2", "already has");
        assertThat(failure(text("code", "b", "c", "b"), "mode=truncate", "keys=code"))
                .contains("line 3");
        load(text("code", "a", "a"), "mode=append");
        assertThat(contents()).hasSize(3);
    }

    @Test
    void clearsWithTruncateWhereThatRollsBack() {
        createTable("1, 'a'");
        assertThat(failure(text(HEADER, "2,b"), "mode=truncate", "clear=truncate", "after=select * from missing"))
                .contains("after");
        Batches input = text(HEADER, "2,b");
        Batches reading = input.map(input.schema(), batch -> {
            assertThat(contents()).containsExactly("1|a");
            return batch;
        });
        assertThat(counts(load(reading, "mode=truncate", "clear=truncate"))).isEqualTo("1 inserted, 1 deleted");
        assertThat(contents()).containsExactly("2|b");
    }

    @Test
    void reloadsAMasterTableWithoutLosingAChild() {
        createTable("1, 'a'", "2, 'b'", "3, 'c'");
        sql.execute(
                "create index t_name on t (name)",
                "create view v as select name from t",
                "create table child (parent int, foreign key (parent) references t (id) on delete cascade)",
                "insert into child values (1), (2)");
        List<String> grants = grantReading();
        LoadReport report = load(text(HEADER, numbered(3000, "n")), "mode=truncate", "clear=truncate");
        assertThat(counts(report)).isEqualTo("2997 inserted, 3 updated");
        assertThat(counts(load(text(HEADER, "1,x", "2,n2"), "mode=truncate")))
                .isEqualTo("1 updated, 1 unchanged, 2998 deleted");
        assertThat(failure(text(HEADER, "1,y"), "mode=truncate"))
                .containsIgnoringCase("table child")
                .containsIgnoringCase("id = 2");
        assertThat(failure(text(HEADER), "mode=truncate", "allowEmpty=true")).containsIgnoringCase("table child");
        assertThat(sql.rows("select * from child order by 1")).containsExactly("1", "2");
        assertThat(sql.rows("select * from v order by 1")).containsExactly("n2", "x");
        assertThatThrownBy(() -> sql.execute("create index t_name on t (name)"))
                .isInstanceOf(IllegalStateException.class);
        assertThat(grants()).isEqualTo(grants);
    }

    /** Lets another user read {@code t}, where the database has users, and returns the table's grants. */
    private List<String> grantReading() {
        if (db.is(Product.MYSQL)) {
            sql.execute("create user if not exists reader", "grant select on t to reader");
        } else if (!db.is(Product.SQLITE)) {
            sql.execute("grant select on t to public");
        }
        assertThat(grants().isEmpty()).isEqualTo(db.is(Product.SQLITE));
        return grants();
    }

    private List<String> grants() {
        return db.is(Product.SQLITE)
                ? List.of()
                : sql.rows("select grantee, privilege_type from information_schema.table_privileges"
                        + " where lower(table_name) = 't' order by 1, 2");
    }

    @Test
    void keepsTheIdsOfAMasterTableThatIsMatchedByItsCode() {
        sql.execute(
                "create table t (id " + db.identity()
                        + ", code varchar(9) not null unique, state varchar(9) default 'new')",
                "insert into t (code, state) values ('a', 'old')",
                "create table child (parent int, foreign key (parent) references t (id))",
                "insert into child values (1)");
        load(text("code", "b", "a"), "mode=truncate");
        assertThat(contents()).containsExactly("1|a|new", "2|b|new");
        assertThat(failure(text("code", "b"), "mode=truncate")).containsIgnoringCase("child");
    }

    @Test
    void reloadsATableThatRefersToItself() {
        String onDelete = db.is(Product.SQL_SERVER) ? "" : " on delete cascade";
        sql.execute(
                "create table t (id int primary key, boss int, foreign key (boss) references t (id)" + onDelete + ")",
                "insert into t values (1, null)",
                "insert into t values (2, 1)");
        assertThat(failure(text("id,boss", "2,1"), "mode=truncate")).isNotEmpty();
        load(text("id,boss", "3,", "2,3"), "mode=truncate");
        assertThat(contents()).containsExactly("2|3", "3|null");
    }

    @Test
    void namesTheRowAndTheConstraintThatTheDatabaseRefuses() {
        sql.execute(
                "create table t (id int primary key, amount int, constraint positive check (amount > 0))",
                "insert into t values (4321, 1)");
        List<String> lines = numbered(5000, "");
        lines.set(4320, "4321,-1");
        for (String mode : List.of("mode=truncate", "mode=upsert")) {
            assertThat(failure(text("id,amount", lines), mode))
                    .contains("in.csv, line 4321")
                    .containsIgnoringCase("positive");
        }
        sql.execute("create table child (parent int, constraint known foreign key (parent) references t (id))");
        assertThatThrownBy(() -> loadInto("child", text("parent", "4321", "5", "4321"), "mode=append"))
                .hasMessageContaining("in.csv, line 2");
        assertThat(sql.rows("select * from child")).isEmpty();
    }
}

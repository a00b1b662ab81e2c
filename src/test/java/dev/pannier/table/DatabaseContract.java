package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Schema;
import dev.pannier.run.Sink;
import dev.pannier.table.dialect.Product;
import dev.pannier.testing.SinkContract;
import dev.pannier.testing.TestRows;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the table writer promises on every database. A subclass supplies one, and its table of awkward values. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DatabaseContract {
    TestDatabase db;

    abstract TestDatabase open(Path folder);

    /**
     * One line each: a column's type, the input, and what the database then shows, with {@code |} between them. A result
     * that starts with {@code !} is part of the message for a bad row.
     */
    abstract String awkwardValues();

    /** SQL that shows the column {@code x} as text without the driver's help. */
    abstract String asText(String sqlType);

    @BeforeAll
    void openDatabase(@TempDir Path folder) {
        db = open(folder);
    }

    @Nested
    class Replacing extends ReplaceCases {
        Replacing() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class Deleting extends DeleteCases {
        Deleting() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class Upserting extends UpsertCases {
        Upserting() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class Columns extends ColumnCases {
        Columns() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class ExactValues extends ExactValueCases {
        ExactValues() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class Transactions extends TransactionCases {
        Transactions() {
            super(DatabaseContract.this.db);
        }
    }

    @Nested
    class Values extends TableCases {
        Values() {
            super(DatabaseContract.this.db);
        }

        @TestFactory
        Stream<DynamicTest> areStoredExactlyOrNotAtAll() {
            return awkwardValues()
                    .lines()
                    .map(line -> DynamicTest.dynamicTest(line, () -> check(line.split(" *\\| *", -1))));
        }

        /** The value goes in directly, and then through staging as an update and as no change. */
        private void check(String[] line) {
            db.clear();
            sql.execute("create table t (id int primary key, x " + line[0] + ")");
            Schema schema = text("id,x").schema();
            Batches input = TestRows.batches(
                    schema, List.of(TestRows.row("0", null), TestRows.row("1", line[1].translateEscapes())));
            if (line[2].startsWith("!")) {
                assertThat(failure(input, "mode=append")).contains("line 2", line[2].substring(1));
                return;
            }
            String query = "select " + asText(line[0]) + " from t where id = 1";
            load(input, "mode=append", "zone=America/Denver");
            assertThat(sql.rows(query)).containsExactly(line[2].translateEscapes());
            sql.execute("update t set x = null");
            assertThat(counts(load(input, "mode=upsert", "zone=America/Denver")))
                    .isEqualTo("1 updated, 1 unchanged");
            assertThat(sql.rows(query)).containsExactly(line[2].translateEscapes());
        }
    }

    @Nested
    class AsASink extends SinkContract {
        @Override
        protected Sink createSink() {
            db.sql.execute("create table t (id int, name varchar(20))");
            return TableSinks.of(db.database, "t", "mode=append");
        }

        @Override
        protected List<Long> visibleIds() {
            return db.sql.rows("select id from t" + (db.is(Product.SQL_SERVER) ? " with (readpast)" : "")).stream()
                    .map(Long::valueOf)
                    .toList();
        }

        @Override
        protected List<String> leftovers() {
            return db.tableNames().stream()
                    .filter(table -> table.startsWith("pannier_tmp"))
                    .toList();
        }

        @AfterEach
        void dropTables() {
            db.clear();
        }
    }
}

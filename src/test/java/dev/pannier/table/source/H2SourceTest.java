package dev.pannier.table.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A database that has no dialect of its own. */
class H2SourceTest extends PollingContract {
    @Override
    String newDatabase() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    }

    @AfterEach
    void dropDatabase() {
        sql("shutdown");
    }

    @Override
    String translate(String sql) {
        return sql.replace('`', '"');
    }

    @Test
    void standardTypesArriveExactly() {
        assertThat(read("boolean", "true")).isEqualTo("true");
        assertThat(read("real", "0.1")).isEqualTo("0.1");
        assertThat(read("varbinary", "x'00ff'")).isEqualTo("00ff");
        assertThat(read("timestamp(9) with time zone", "'2024-03-01 09:15:00.000000001+09:00'"))
                .isEqualTo("2024-03-01T00:15:00.000000001Z");
    }
}

package dev.pannier.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.run.Attempt;
import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.Sql;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PostgresStateTest extends StateStoreContract {
    @Override
    String newDatabase() {
        return PostgresServer.shared().newDatabase();
    }

    @Test
    void aLostConnectionIsOpenedAgain() {
        Attempt attempt = begin(store, "first");
        var advance = advance("first", "1");
        new Sql(url)
                .execute("select pg_terminate_backend(pid, 10000) from pg_stat_activity"
                        + " where datname = current_database() and pid <> pg_backend_pid()");

        attempt.commit(advance, Optional.empty());

        assertThat(store.read(STREAM).marks()).isEqualTo(advance.next());
    }
}

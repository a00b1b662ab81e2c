package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.table.dialect.Product;
import dev.pannier.testing.MariaDbServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MariaDbTest extends MySqlContract {
    @Override
    TestDatabase open(Path folder) {
        return new TestDatabase(MariaDbServer.shared().newDatabase());
    }

    @Test
    void takesAMySqlUrlForAServerWithoutTls() throws SQLException {
        try (Connection connection = Database.at(db.url.replace("jdbc:mariadb:", "jdbc:mysql:"), null, null)
                .connect()) {
            assertThat(Product.of(connection)).isEqualTo(Product.MYSQL);
        }
    }
}

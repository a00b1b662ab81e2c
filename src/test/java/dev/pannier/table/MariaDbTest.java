package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.table.dialect.Product;
import dev.pannier.testing.MariaDbServer;
import dev.pannier.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MariaDbTest extends MySqlContract {
    @Override
    TestDatabase open(Path folder) {
        return new TestDatabase(MariaDbServer.shared().newDatabase());
    }

    @Test
    void encryptsByDefault() throws SQLException {
        new Sql(db.url).execute("create user careful@localhost identified by 'marker'");
        String url = db.url.replaceFirst("/test\\d+\\?.*", "/");

        try (Connection connection = Database.at(url, "careful", "marker").connect();
                ResultSet status = connection.createStatement().executeQuery("show status like 'Ssl_version'")) {
            assertThat(status.next()).isTrue();
            assertThat(status.getString(2)).startsWith("TLS");
        }
    }

    @Test
    void doesWithoutTlsOnlyForAMySqlUrl() throws Exception {
        try (MariaDbServer plain = new MariaDbServer("--skip-ssl")) {
            String url = plain.newDatabase().replace("sslMode=disable", "allowPublicKeyRetrieval=true");

            assertThatThrownBy(() -> Database.at(url, null, null).connect())
                    .hasMessageContaining("offers no TLS; set sslMode=disable");
            try (Connection connection = Database.at(url.replace("jdbc:mariadb:", "jdbc:mysql:"), null, null)
                    .connect()) {
                assertThat(Product.of(connection)).isEqualTo(Product.MYSQL);
            }
        }
    }
}

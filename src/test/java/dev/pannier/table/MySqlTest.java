package dev.pannier.table;

import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs against the empty database that {@code -Dpannier.test.mysql.url=jdbc:mysql://...} names. */
@EnabledIfSystemProperty(named = "pannier.test.mysql.url", matches = ".+")
class MySqlTest extends MySqlContract {
    @Override
    TestDatabase open(Path folder) {
        String url = System.getProperty("pannier.test.mysql.url");
        return new TestDatabase(url, url.replace("jdbc:mysql:", "jdbc:mariadb:") + "&sslMode=trust");
    }
}

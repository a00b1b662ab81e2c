package dev.pannier.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.camel.table.TableSinks;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.table.dialect.TableName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1:PORT/shop?password=marker1&ssl=false",
                "jdbc:mysql://127.0.0.1:PORT/shop?user=me&password=marker2",
                "jdbc:sqlserver://127.0.0.1:PORT;databaseName=shop;user=me;password={marker;3}",
                "jdbc:h2:tcp://127.0.0.1:PORT/shop;PASSWORD=marker4"
            })
    void givesUpOnAServerThatNeverAnswersAndShowsNoPassword(String url) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Database database = Database.at(url.replace("PORT", "" + silent.getLocalPort()), null, null)
                    .withConnectTimeout(Duration.ofMillis(300));
            assertThatThrownBy(database::connect)
                    .hasMessageContainingAll("no answer", "shop")
                    .hasMessageNotContaining("marker");
        }
    }

    @Test
    void keepsOneIdentityWhenCredentialsOrTuningChange() {
        assertThat(Database.at("jdbc:postgresql://me:secret@db/shop?user=a&currentSchema=eu&ssl=true", null, null)
                        .describe())
                .isEqualTo("jdbc:postgresql://db/shop;currentSchema=eu");
    }

    @Test
    void readsQualifiedAndQuotedNames() {
        assertThat(TableName.parse("shop.[dbo].\"a.\"\"b\"")).isEqualTo(new TableName("shop", "dbo", "a.\"b"));
        assertThat(TableName.parse("unit prices")).isEqualTo(new TableName(null, null, "unit prices"));
        assertThatThrownBy(() -> TableName.parse("shop.")).isInstanceOf(ConfigurationException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create=true > needs a mode",
                "mode=append;window=input > only to mode=delete",
                "mode=delete > which rows",
                "mode=delete;window=input > go together",
                "mode=delete;windowColumn=d;window=last week > not a window",
                "mode=delete;windowColumn=d;window=2024-03-02..2024-03-01 > ends before",
                "mode=delete;windowColumn=d;window=2024-02-30..2024-03-01 > not a day",
                "mode=delete;where=a = :b > param.b",
                "mode=upsert;set=total > is not like",
                "mode=append;lockTimeout=5 > length of time"
            })
    void refusesBadOptionsBeforeConnecting(String line) {
        String[] parts = line.split(" > ");
        assertThatThrownBy(() -> TableSinks.of(Database.at("jdbc:none:", null, null), "t", parts[0].split(";")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(parts[1]);
    }
}

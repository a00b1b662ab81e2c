package dev.pannier.camel.topic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.InProcess;
import dev.pannier.testing.KafkaBroker;
import dev.pannier.testing.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker that demands TLS, a client certificate and a SASL login, reached through camel-kafka's settings. */
class TlsTest {
    private static final String PASSWORD = "store-marker-password";
    private static final String KAFKA = "camel.component.kafka.";
    private static final String ROUTES = """
            - route:
                id: in
                from:
                  uri: "files:{{dir}}/in.csv"
                  steps:
                    - to: "topic:{{topic}}"
            - route:
                id: "{{topic}}"
                from:
                  uri: "topic:{{topic}}"
                  steps:
                    - to: "files:{{dir}}/out.csv"
            """;

    private static KafkaBroker broker;

    /** One self-signed key, which both ends show and both trust. */
    private static String store;

    @TempDir
    Path dir;

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException, InterruptedException {
        store = SelfSigned.keyStore(folder, PASSWORD).toString();
        broker = new KafkaBroker(Map.of(
                "listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT",
                "listener.name.sasl_plaintext.ssl.client.auth", "required",
                "ssl.keystore.location", store,
                "ssl.keystore.password", PASSWORD,
                "ssl.truststore.location", store,
                "ssl.truststore.password", PASSWORD));
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    private InProcess withLogin() throws IOException {
        Files.writeString(dir.resolve("in.csv"), "name\na\n");
        return new InProcess(dir)
                .property("topic", broker.newName())
                .property(KAFKA + "brokers", broker.saslAddress())
                .property(KAFKA + "securityProtocol", "SASL_SSL")
                .property(KAFKA + "saslMechanism", "PLAIN")
                .property(
                        KAFKA + "saslJaasConfig",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                                .formatted(KafkaBroker.USER, KafkaBroker.PASSWORD));
    }

    private InProcess withStores(String password) throws IOException {
        return withLogin()
                .property(KAFKA + "sslTruststoreLocation", store)
                .property(KAFKA + "sslTruststorePassword", password)
                .property(KAFKA + "sslKeystoreLocation", store)
                .property(KAFKA + "sslKeystorePassword", password);
    }

    private void assertRowsGoThereAndBack(InProcess pannier) {
        assertThat(pannier.once(ROUTES).error()).isEmpty();
        assertThat(dir.resolve("out.csv")).hasContent("name\na");
    }

    @Test
    void takesTheComponentsStores() throws IOException {
        assertRowsGoThereAndBack(withStores(PASSWORD));
    }

    @Test
    void takesCamelsGlobalTlsSettings() throws IOException {
        assertRowsGoThereAndBack(withLogin()
                .property(KAFKA + "useGlobalSslContextParameters", "true")
                .property("camel.ssl.enabled", "true")
                .property("camel.ssl.keyStore", "file:" + store)
                .property("camel.ssl.keystorePassword", PASSWORD)
                .property("camel.ssl.trustStore", "file:" + store)
                .property("camel.ssl.trustStorePassword", PASSWORD));
    }

    @Test
    void refusesABrokerThatItDoesNotTrustAndShowsNoPassword() throws IOException {
        assertThat(withLogin().once(ROUTES).error()).contains("TLS", "certif").doesNotContain("marker");
        assertThat(withStores("wrong-marker-password").once(ROUTES).error())
                .contains("password was incorrect")
                .doesNotContain("marker");
    }
}

package dev.pannier.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.pannier.testing.SelfSigned;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** A process with a plain store may talk to a secure service too. */
class LazyTlsHttpServiceTest {
    private static final String PASSWORD = "store-password";

    @Test
    void takesOnlyATrustedCertificateOfTheRightHost(@TempDir Path folder) throws Exception {
        Path store = SelfSigned.keyStore(folder, PASSWORD);
        SSLContext trusting = SSLContexts.custom()
                .loadKeyMaterial(store, PASSWORD.toCharArray(), PASSWORD.toCharArray())
                .loadTrustMaterial(store, PASSWORD.toCharArray())
                .build();
        HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(trusting));
        server.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
        server.start();
        int port = server.getAddress().getPort();
        SSLContext usual = SSLContext.getDefault();
        try {
            assertThatThrownBy(() -> status("127.0.0.1", port)).isInstanceOf(SSLException.class);

            SSLContext.setDefault(trusting);

            assertThat(status("127.0.0.1", port)).isEqualTo(204);
            assertThatThrownBy(() -> status("localhost", port)).isInstanceOf(SSLException.class);
        } finally {
            SSLContext.setDefault(usual);
            server.stop(0);
        }
    }

    private static int status(String host, int port) throws IOException {
        SdkHttpRequest get = SdkHttpRequest.builder()
                .uri(URI.create("https://" + host + ":" + port))
                .method(SdkHttpMethod.GET)
                .build();
        try (SdkHttpClient client =
                new LazyTlsHttpService().createHttpClientBuilder().build()) {
            return client.prepareRequest(
                            HttpExecuteRequest.builder().request(get).build())
                    .call()
                    .httpResponse()
                    .statusCode();
        }
    }
}

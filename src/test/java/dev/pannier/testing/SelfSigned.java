package dev.pannier.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** Certificates for servers on loopback. */
public final class SelfSigned {
    private SelfSigned() {}

    /** A new key store in the folder, with a certificate for 127.0.0.1 and no host name. */
    public static Path keyStore(Path folder, String password) throws IOException, InterruptedException {
        Path store = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        password)
                .start();
        assertThat(keytool.waitFor()).isZero();
        return store;
    }
}

package dev.pannier.bench;

import static org.awaitility.Awaitility.await;

import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** An S3 server that syncs what it stores, and that needs no warming up. */
final class Minio {
    private Minio() {}

    static S3Server start(Path folder) throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
        String address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        ProcessBuilder command = new ProcessBuilder(
                        "minio", "server", "--quiet", "--address", address, folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolveSibling("minio.log").toFile());
        command.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        S3Server.ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        S3Server.SECRET_KEY,
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_UPDATE",
                        "off"));
        Process process = command.start();
        S3Server server = new S3Server(URI.create("http://" + address), process::destroy);
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> server.client().listBuckets() != null);
        return server;
    }
}

package dev.pannier.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.PostgresServer;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.Sql;
import dev.pannier.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once into tables, disk and S3. The properties {@code crash.kills}, {@code .minutes} and {@code .seed} vary it. */
class CrashTest {
    private static final String EVENTS = """
            uri: table:events
            parameters: {url: "{{shop}}", every: 100ms, read: new, columns: "id, shelf, note", %s}
            steps:
              - to: %s
            """;
    private static final String ACCOUNTS = """
            uri: table:accounts
            parameters: {url: "{{shop}}", every: 100ms, read: changed, deletes: true}
            steps:
              - to: {uri: "table:accounts", parameters: {url: "{{upsert}}", mode: upsert, keys: id, create: true}}
            """;
    private static final String APPEND =
            "{uri: \"table:events\", parameters: {url: \"{{append}}\", mode: append, create: true}}";

    @TempDir
    Path folder;

    @Test
    void everySinkEqualsTheSourceAfterKillsCutsAndLostReplies() throws Exception {
        int kills = Integer.getInteger("crash.kills", 8);
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        try (CrashDrill drill = new CrashDrill(folder, Long.getLong("crash.seed", 1))) {
            Sql append = database(drill, "append");
            Sql upsert = database(drill, "upsert");
            TcpProxy s3Proxy = drill.proxy(s3.endpoint().getPort(), "CompleteMultipartUploadResult");
            s3.properties().forEach((name, value) -> drill.property(name, s3Proxy.inFrontOf(value)));
            String parts = "/{column:shelf}/{part}.csv\"";
            drill.route("append", CrashDrill.TRANSACTION, EVENTS.formatted("cursor: id, lookBack: 1s", APPEND))
                    .expect("append", Shop.EVENTS, () -> append.rows(Shop.EVENTS))
                    .route("upsert", CrashDrill.TRANSACTION, ACCOUNTS)
                    .expect("upsert", Shop.ACCOUNTS, () -> upsert.rows(Shop.ACCOUNTS))
                    .route("disk", CrashDrill.PUBLICATION, EVENTS.formatted("cursor: id", "\"files:out" + parts))
                    .expect("disk", Shop.EVENTS, () -> rows(files(folder.resolve("out"))))
                    .route(
                            "s3",
                            CrashDrill.PUBLICATION,
                            EVENTS.formatted("cursor: at, lookBack: 1s", "\"files:s3://" + bucket + parts))
                    .expect(
                            "s3",
                            Shop.EVENTS,
                            () -> rows(s3.keys(bucket).stream()
                                    .map(key -> s3.text(bucket, key))
                                    .toList()));

            Map<String, Integer> tally = drill.run(kills);

            tally.put("s3: uploads left open", s3.openUploads(bucket).size());
            tally.forEach((event, count) -> System.out.printf("%7d  %s%n", count, event));
            assertThat(tally).containsEntry("kills", kills).containsKey("replies to a commit lost");
        }
    }

    private static Sql database(CrashDrill drill, String property) {
        Sql database = new Sql(PostgresServer.shared().newDatabase());
        TcpProxy proxy = drill.proxy(PostgresServer.shared().port(), TcpProxy.POSTGRES_COMMITTED);
        drill.property(property, proxy.inFrontOf(database.url()));
        return database;
    }

    /** Hidden files too, so that one left behind shows up as a surplus. */
    static List<String> files(Path root) throws IOException {
        List<String> contents = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                contents.add(Files.readString(file));
            }
        }
        return contents;
    }

    private static List<String> rows(List<String> csvFiles) {
        assertThat(csvFiles).as("no file is empty").allMatch(csv -> csv.lines().count() > 1);
        return csvFiles.stream()
                .flatMap(csv -> csv.lines().skip(1))
                .map(line -> line.replace(',', '|'))
                .toList();
    }
}

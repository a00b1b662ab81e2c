package dev.pannier.cli;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import dev.pannier.camel.files.FilesEndpoint;
import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.json.JsonShape;
import dev.pannier.rows.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.util.IOHelper;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.slf4j.LoggerFactory;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;
import software.amazon.awssdk.regions.ServiceMetadata;

/** Has libraries set themselves up on another core while Camel starts. No result depends on it, and it connects to nothing. */
final class HeadStart {
    /** A private folder that the launcher keeps for this jar. */
    private static final String CACHE = "pannier.cache";

    private static final String HTTP_SERVICE = "software.amazon.awssdk.http.service.impl";

    private HeadStart() {}

    @FunctionalInterface
    private interface Work {
        void run() throws Exception;
    }

    /** Each of these is slow only the first time. They come in the order that a run needs them. */
    @SuppressWarnings("ReturnValueIgnored")
    static void forEveryRun() {
        // SLF4J complains if a second thread logs while the first is still setting it up.
        LoggerFactory.getILoggerFactory();
        meanwhile(() -> {
            ColumnType.LONG.equals(ColumnType.STRING);
            UUID.randomUUID().version();
            new Compose(LoadSettings.builder().build())
                    .composeString("- a: {b: 'c', d: [\"e\"]}\n  f: 1")
                    .isPresent();
            FilesEndpoint.class.getAnnotations();
            for (Field option : FormatOptions.class.getDeclaredFields()) {
                option.getAnnotations();
            }
            loadSqlite();
        });
    }

    /** A glance at the routes and properties is enough, since a wrong guess costs only time. */
    static void forJob(List<Resource> routes, PropertyOptions properties) throws IOException {
        String text = properties.fromFile() + " " + properties.overrides();
        for (Resource route : routes) {
            text += IOHelper.loadText(route.getInputStream());
        }
        if (text.contains("s3://")) {
            boolean plainHttp = text.contains("verride=http://");
            if (plainHttp) {
                System.getProperties().putIfAbsent(HTTP_SERVICE, "dev.pannier.cli.LazyTlsHttpService");
            }
            meanwhile(() -> S3.load(plainHttp));
        }
        if (text.contains("jdbc:postgresql:")) {
            meanwhile(() -> Class.forName("org.postgresql.Driver"));
        }
        if (text.contains("jdbc:mariadb:") || text.contains("jdbc:mysql:")) {
            meanwhile(() -> org.mariadb.jdbc.Configuration.parse("jdbc:mariadb://none/"));
        }
        if (text.contains("topic:") && text.contains("kafka.brokers")) {
            meanwhile(Kafka::load);
        }
    }

    private static void loadSqlite() throws IOException, SQLException {
        keepSqliteUnpacked();
        try (Connection sqlite = new SQLiteConfig().createConnection("jdbc:sqlite::memory:");
                PreparedStatement query = sqlite.prepareStatement("select 1")) {
            query.executeQuery().close();
        }
    }

    /** Left to itself, the driver unpacks its library for every process, and a killed one leaves that behind. */
    private static void keepSqliteUnpacked() throws IOException {
        String cache = System.getProperty(CACHE);
        if (cache == null) {
            return;
        }
        String name = LibraryLoaderUtil.getNativeLibName();
        Path kept = Path.of(cache, name);
        if (!Files.exists(kept)) {
            Path unfinished = Path.of(cache, name + "-" + UUID.randomUUID());
            String packed = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
            try (InputStream in = SQLiteJDBCLoader.class.getResourceAsStream(packed)) {
                Files.write(unfinished, Objects.requireNonNull(in).readAllBytes(), CREATE_NEW, SYNC);
            }
            Files.move(unfinished, kept, StandardCopyOption.ATOMIC_MOVE);
        }
        System.setProperty("org.sqlite.lib.path", cache);
    }

    private static void meanwhile(Work work) {
        Thread.ofPlatform().daemon().name("pannier-head-start").start(() -> {
            try {
                work.run();
            } catch (Exception | LinkageError e) {
                LoggerFactory.getLogger(HeadStart.class).debug("whatever needs this will report it", e);
            }
        });
    }

    private static final class S3 {
        private static final int CALLS_TO_COMPILE = 15_000;

        static void load(boolean plainHttp) throws GeneralSecurityException {
            // The launcher gets the same for less, by a compiler option.
            if (plainHttp && System.getProperty(CACHE) == null) {
                compileSha256();
            }
            if (!plainHttp) {
                SSLContext.getInstance("TLS").init(null, null, null);
            }
            ServiceMetadata.of("s3");
        }

        /**
         * Over plain HTTP the SDK signs every byte. The JVM hashes with the processor's own instructions only once it has
         * compiled SHA-256, which is best asked for before the compiler is busy with the rows.
         */
        private static void compileSha256() throws NoSuchAlgorithmException {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            byte[] block = new byte[128];
            for (int i = 0; i < CALLS_TO_COMPILE; i++) {
                sha.update(block);
            }
        }
    }

    private static final class Kafka {
        static void load() {
            AdminClientConfig.configNames();
            // Every client registers itself there.
            ManagementFactory.getPlatformMBeanServer();
            ApiKeys.values();
            ProducerConfig.configNames();
            Errors.values();
            // A consumer connects only when it is polled.
            Map<String, Object> nowhere = Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, "127.0.0.1:0");
            new KafkaConsumer<>(nowhere, new ByteBufferDeserializer(), new ByteBufferDeserializer()).close();
            new JsonShape().add(new byte[] {'{', '}'}, 0, 2);
        }
    }
}

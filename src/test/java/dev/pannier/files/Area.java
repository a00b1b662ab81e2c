package dev.pannier.files;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An empty folder or bucket, with a way to read and write it that does not go through the store under test. */
abstract class Area {
    static final FileSink.Options FAIL = new FileSink.Options(IfExists.FAIL, 0, 0, Optional.empty());
    static final FileSink.Options REPLACE = new FileSink.Options(IfExists.REPLACE, 0, 0, Optional.empty());

    abstract Store store();

    abstract String location(String name);

    abstract void put(String name, String content) throws IOException;

    abstract String text(String name) throws IOException;

    /** Every file that a reader sees, in order. */
    abstract List<String> names() throws IOException;

    abstract List<String> staging() throws IOException;

    /** Does what a cleaning job or a bucket's lifecycle rule would. */
    abstract void removeStaging() throws IOException;

    FileSink sink(String template, FileSink.Options options) {
        return new FileSink(
                store(), location(template), ZoneOffset.UTC, new FormatOptions().writer(ZoneOffset.UTC), options);
    }

    /** The first column of every CSV file. */
    List<Long> ids() throws IOException {
        List<Long> ids = new ArrayList<>();
        for (String name : names()) {
            text(name).lines().skip(1).forEach(line -> ids.add(Long.parseLong(line.split(",")[0])));
        }
        return ids;
    }

    static final class Disk extends Area {
        private final Path root;

        Disk(Path root) {
            this.root = root;
        }

        @Override
        Store store() {
            return new DiskStore();
        }

        @Override
        String location(String name) {
            return root + "/" + name;
        }

        @Override
        void put(String name, String content) throws IOException {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), content);
        }

        @Override
        String text(String name) throws IOException {
            return Files.readString(root.resolve(name));
        }

        @Override
        List<String> names() throws IOException {
            return walk(path -> Files.isRegularFile(path) && !path.toString().contains(".pannier"));
        }

        @Override
        List<String> staging() throws IOException {
            return walk(path -> path.toString().contains(".pannier"));
        }

        @Override
        void removeStaging() throws IOException {
            List<String> names = staging();
            for (int i = names.size() - 1; i >= 0; i--) {
                Files.delete(root.resolve(names.get(i)));
            }
        }

        private List<String> walk(Predicate<Path> wanted) throws IOException {
            try (Stream<Path> paths = Files.walk(root)) {
                return paths.filter(wanted)
                        .map(path -> root.relativize(path).toString())
                        .sorted()
                        .toList();
            }
        }
    }

    static final class Bucket extends Area {
        private final S3Server server = S3Server.shared();
        private final String bucket = server.newBucket();
        private final Store store;

        Bucket() {
            store = new S3Store(server::client, Map.of(), Duration.ofSeconds(30));
        }

        /** The store under test reaches the bucket through this proxy. */
        Bucket(FaultyProxy proxy, Duration timeout) {
            store = new S3Store(proxy::client, Map.of(), timeout);
        }

        @Override
        Store store() {
            return store;
        }

        @Override
        String location(String name) {
            return "s3://" + bucket + "/" + name;
        }

        @Override
        void put(String name, String content) {
            server.put(bucket, name, content.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        String text(String name) {
            return server.text(bucket, name);
        }

        @Override
        List<String> names() {
            return server.keys(bucket);
        }

        @Override
        List<String> staging() {
            return server.openUploads(bucket).stream()
                    .map(upload -> upload.key())
                    .toList();
        }

        @Override
        void removeStaging() {
            server.openUploads(bucket)
                    .forEach(upload -> server.client()
                            .abortMultipartUpload(abort ->
                                    abort.bucket(bucket).key(upload.key()).uploadId(upload.uploadId())));
        }
    }
}

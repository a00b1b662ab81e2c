package dev.pannier.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Objects in S3. A file is staged as a multipart upload, which no reader sees until it is completed. */
public final class S3Store extends Store {
    /** S3 copies at most 5 GiB in one request. */
    private static final long USUAL_COPY_BYTES = 4L << 30;

    private static final int FILES_WORTH_A_PAGE = 16;

    private final S3Requests requests;
    private final long copyBytes;

    /**
     * Connects to nothing yet.
     *
     * @param client asked for each request, from any thread
     * @param storage headers that say how new objects are encrypted and stored
     * @param timeout how long to wait for an answer, or for a busy server to recover
     */
    public S3Store(Supplier<S3Client> client, Map<String, String> storage, Duration timeout) {
        this(client, storage, timeout, USUAL_COPY_BYTES);
    }

    S3Store(Supplier<S3Client> client, Map<String, String> storage, Duration timeout, long copyBytes) {
        this.requests = new S3Requests(client, storage, timeout);
        this.copyBytes = copyBytes;
    }

    @Override
    Optional<StoredFile> find(String location) throws IOException {
        if (S3Requests.key(location).isEmpty() || location.endsWith("/")) {
            return Optional.empty();
        }
        return requests.sendUnless(
                        S3Requests::isMissing,
                        "look up",
                        location,
                        0,
                        (s3, at) -> s3.headObject(
                                head -> head.bucket(at.bucket()).key(at.key()).overrideConfiguration(at.limits())))
                .map(head -> object(location, head.contentLength(), head.eTag()));
    }

    /** An object is complete as soon as it can be seen, so it never has to settle. */
    private static StoredFile object(String location, long size, String eTag) {
        return new StoredFile(location, size, eTag.replace("\"", ""), Instant.EPOCH);
    }

    @Override
    List<StoredFile> list(Glob glob) throws IOException {
        String bucket = Locations.bucketUrl(glob.prefix());
        List<StoredFile> files = new ArrayList<>();
        String next = null;
        do {
            String token = next;
            ListObjectsV2Response page = page(
                    glob.prefix(),
                    list -> list.delimiter(glob.depth() == 1 ? "/" : null).continuationToken(token));
            for (S3Object object : page.contents()) {
                if (glob.matches(bucket + object.key())) {
                    files.add(object(bucket + object.key(), object.size(), object.eTag()));
                }
            }
            next = page.nextContinuationToken();
        } while (next != null);
        return files;
    }

    private ListObjectsV2Response page(String prefix, Consumer<ListObjectsV2Request.Builder> details)
            throws IOException {
        return requests.send(
                "list",
                prefix,
                0,
                (s3, at) -> s3.listObjectsV2(list ->
                        details.accept(list.bucket(at.bucket()).prefix(at.key()).overrideConfiguration(at.limits()))));
    }

    /** Lists on from one of the files after another, for as long as a page shows enough of them to be worth it. */
    @Override
    Set<StoredFile> glanceAt(List<StoredFile> files) throws IOException {
        Set<StoredFile> seen = new HashSet<>();
        int from = 0;
        while (files.size() - from > FILES_WORTH_A_PAGE) {
            String first = files.get(from).location();
            String last = files.getLast().location();
            String folder =
                    Locations.folder(first.substring(0, Arrays.mismatch(first.toCharArray(), last.toCharArray())));
            Set<StoredFile> listed = page(folder, list -> list.startAfter(S3Requests.key(first))).contents().stream()
                    .map(object -> object(Locations.bucketUrl(folder) + object.key(), object.size(), object.eTag()))
                    .collect(Collectors.toSet());
            int before = from;
            while (from + 1 < files.size() && listed.contains(files.get(from + 1))) {
                seen.add(files.get(++from));
            }
            if (from - before < FILES_WORTH_A_PAGE) {
                break;
            }
        }
        return seen;
    }

    @Override
    boolean lacksFolder(String folder) {
        return false;
    }

    @Override
    InputStream open(StoredFile file) {
        return new S3Download(requests, file);
    }

    @Override
    Optional<Path> localFile(StoredFile file) {
        return Optional.empty();
    }

    @Override
    void move(StoredFile file, String location) throws IOException {
        if (file.size() > copyBytes) {
            S3Upload.copy(requests, file, location, copyBytes);
        } else {
            requests.send(
                    "copy to",
                    location,
                    file.size(),
                    (s3, at) -> s3.copyObject(copy -> copy.sourceBucket(S3Requests.bucket(file.location()))
                            .sourceKey(S3Requests.key(file.location()))
                            .copySourceIfMatch(S3Download.eTag(file))
                            .destinationBucket(at.bucket())
                            .destinationKey(at.key())
                            .overrideConfiguration(at.creating())));
        }
        // The copy may have taken long enough for a new object to arrive under the same key.
        if (isUnchanged(file)) {
            delete(file.location());
        }
    }

    @Override
    void delete(String location) throws IOException {
        requests.sendUnless(
                S3Requests::isMissing,
                "delete",
                location,
                0,
                (s3, at) -> s3.deleteObject(
                        delete -> delete.bucket(at.bucket()).key(at.key()).overrideConfiguration(at.limits())));
    }

    @Override
    void writeEmpty(String location) throws IOException {
        requests.send(
                "write",
                location,
                0,
                (s3, at) -> s3.putObject(
                        put -> put.bucket(at.bucket()).key(at.key()).overrideConfiguration(at.creating()),
                        RequestBody.empty()));
    }

    @Override
    String absolute(String location) {
        return location;
    }

    /** Only a write would prove more than that the bucket is there and the credentials are good. */
    @Override
    void checkWritable(String folder) throws IOException {
        requests.send(
                "reach",
                folder,
                0,
                (s3, at) -> s3.listObjectsV2(list ->
                        list.bucket(at.bucket()).prefix(at.key()).maxKeys(1).overrideConfiguration(at.limits())));
    }

    @Override
    Staging stage(String folder, Tasks tasks, Consumer<String> leftovers) {
        Scratches scratches = tasks.closeAfterwards(new Scratches());
        return location -> new S3Draft(requests, location, tasks, scratches, leftovers);
    }

    @Override
    boolean place(String token, String location, IfExists ifExists) throws IOException {
        return S3Upload.fromToken(requests, location, token).complete(ifExists);
    }

    @Override
    Optional<String> usedUpByPlacing(String token, String location) {
        return Optional.of(S3Upload.fromToken(requests, location, token).leftover());
    }

    @Override
    boolean isStaged(String token, String location) throws IOException {
        return S3Upload.fromToken(requests, location, token).isOpen();
    }

    @Override
    void sync(Set<String> folders) {}

    @Override
    void discard(String leftover) throws IOException {
        S3Upload.fromLeftover(requests, leftover).abort();
    }
}

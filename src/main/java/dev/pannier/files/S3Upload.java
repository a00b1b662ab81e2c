package dev.pannier.files;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** One multipart upload, which another process can take over from its token. */
final class S3Upload {
    private final S3Requests requests;
    private final String location;
    private final String id;
    private final Map<Integer, String> eTags = new ConcurrentSkipListMap<>();

    private S3Upload(S3Requests requests, String location, String id) {
        this.requests = requests;
        this.location = location;
        this.id = id;
    }

    static S3Upload create(S3Requests requests, String location) throws IOException {
        String id = requests.send(
                        "write",
                        location,
                        0,
                        (s3, at) -> s3.createMultipartUpload(create ->
                                create.bucket(at.bucket()).key(at.key()).overrideConfiguration(at.creating())))
                .uploadId();
        return new S3Upload(requests, location, id);
    }

    /** The upload's id and its parts' tags, none of which has a space. */
    String token() {
        return id + " " + String.join(" ", eTags.values());
    }

    static S3Upload fromToken(S3Requests requests, String location, String token) {
        String[] words = token.split(" ");
        S3Upload upload = new S3Upload(requests, location, words[0]);
        for (int part = 1; part < words.length; part++) {
            upload.eTags.put(part, words[part]);
        }
        return upload;
    }

    String leftover() {
        return id + " " + location;
    }

    static S3Upload fromLeftover(S3Requests requests, String leftover) {
        String[] idAndLocation = leftover.split(" ", 2);
        return new S3Upload(requests, idAndLocation[1], idAndLocation[0]);
    }

    /** Parts count from 1, and may be sent from several threads. */
    void send(int number, RequestBody bytes, long size) throws IOException {
        String eTag = requests.send(
                        "write",
                        location,
                        size,
                        (s3, at) -> s3.uploadPart(
                                part -> part.bucket(at.bucket())
                                        .key(at.key())
                                        .uploadId(id)
                                        .partNumber(number)
                                        .overrideConfiguration(at.sendingWhole()),
                                bytes))
                .eTag();
        eTags.put(number, eTag);
    }

    /** Copies an object that is too large for one request. */
    static void copy(S3Requests requests, StoredFile from, String location, long partBytes) throws IOException {
        S3Upload upload = create(requests, location);
        try {
            for (long start = 0; start < from.size(); start += partBytes) {
                upload.copyPart(
                        from, "bytes=" + start + "-" + (Math.min(start + partBytes, from.size()) - 1), partBytes);
            }
            if (!upload.complete(IfExists.FAIL)) {
                throw new StoreException("cannot copy to " + location + ": another object has taken that name");
            }
        } finally {
            upload.abort();
        }
    }

    private void copyPart(StoredFile from, String range, long size) throws IOException {
        int number = eTags.size() + 1;
        String eTag = requests.send(
                        "copy to",
                        location,
                        size,
                        (s3, at) -> s3.uploadPartCopy(part -> part.sourceBucket(S3Requests.bucket(from.location()))
                                .sourceKey(S3Requests.key(from.location()))
                                .copySourceIfMatch(S3Download.eTag(from))
                                .copySourceRange(range)
                                .destinationBucket(at.bucket())
                                .destinationKey(at.key())
                                .uploadId(id)
                                .partNumber(number)
                                .overrideConfiguration(at.limits())))
                .copyPartResult()
                .eTag();
        eTags.put(number, eTag);
    }

    /** False if the key is taken and may not be replaced, or the upload is over. */
    boolean complete(IfExists ifExists) throws IOException {
        List<CompletedPart> parts = eTags.entrySet().stream()
                .map(part -> CompletedPart.builder()
                        .partNumber(part.getKey())
                        .eTag(part.getValue())
                        .build())
                .toList();
        Predicate<S3Exception> overOrTaken =
                refusal -> isOver(refusal) || refusal.statusCode() == 412 || refusal.statusCode() == 409;
        long size = parts.size() * S3Draft.partSize(parts.size());
        return requests.sendUnless(
                        overOrTaken,
                        "publish",
                        location,
                        size,
                        (s3, at) -> s3.completeMultipartUpload(complete -> complete.bucket(at.bucket())
                                .key(at.key())
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts))
                                .ifNoneMatch(ifExists == IfExists.FAIL ? "*" : null)
                                .overrideConfiguration(at.limits())))
                .isPresent();
    }

    boolean isOpen() throws IOException {
        return requests.sendUnless(
                        S3Upload::isOver,
                        "look up",
                        location,
                        0,
                        (s3, at) -> s3.listParts(list -> list.bucket(at.bucket())
                                .key(at.key())
                                .uploadId(id)
                                .overrideConfiguration(at.limits())))
                .filter(listing -> !listing.parts().isEmpty())
                .isPresent();
    }

    void abort() throws IOException {
        requests.sendUnless(
                refusal -> refusal.statusCode() == 404,
                "abort the upload of",
                location,
                0,
                (s3, at) -> s3.abortMultipartUpload(abort ->
                        abort.bucket(at.bucket()).key(at.key()).uploadId(id).overrideConfiguration(at.limits())));
    }

    private static boolean isOver(S3Exception refusal) {
        return S3Requests.isMissing(refusal) || S3Requests.code(refusal).equals("InvalidPart");
    }
}

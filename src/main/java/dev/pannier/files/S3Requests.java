package dev.pannier.files;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import dev.pannier.run.TransientException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkServiceClientConfiguration;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.auth.scheme.S3AuthSchemeProvider;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Sends requests to S3, each within a bounded time, and puts their failures into words. */
final class S3Requests {
    /** A request is given the timeout again for each this many bytes that it has to move. */
    private static final long BYTES_PER_TIMEOUT = 8 << 20;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);

    private final Supplier<S3Client> clients;
    private final Map<String, String> storage;
    private final Duration timeout;

    /** One request, which may be sent more than once. */
    @FunctionalInterface
    interface Request<T> {
        T send(S3Client client, Target target);
    }

    /** What every request must be told. */
    record Target(String bucket, String key, AwsRequestOverrideConfiguration limits, Map<String, String> storage) {
        /** In place of {@link #limits}, for a request that makes an object. */
        AwsRequestOverrideConfiguration creating() {
            AwsRequestOverrideConfiguration.Builder settings = limits.toBuilder();
            storage.forEach(settings::putHeader);
            return settings.build();
        }

        /** In place of {@link #limits}, for a body that can be read twice: signing it in chunks costs both ends far more. */
        AwsRequestOverrideConfiguration sendingWhole() {
            return limits.toBuilder().addPlugin(S3Requests::signWhole).build();
        }
    }

    S3Requests(Supplier<S3Client> clients, Map<String, String> storage, Duration timeout) {
        this.storage = storage;
        this.clients = clients;
        this.timeout = timeout;
    }

    private static void signWhole(SdkServiceClientConfiguration.Builder settings) {
        S3ServiceClientConfiguration.Builder s3 = (S3ServiceClientConfiguration.Builder) settings;
        S3AuthSchemeProvider usual = s3.authSchemeProvider();
        s3.authSchemeProvider(request -> usual.resolveAuthScheme(request).stream()
                .map(scheme -> scheme.toBuilder()
                        .putSignerProperty(AwsV4FamilyHttpSigner.CHUNK_ENCODING_ENABLED, false)
                        .build())
                .toList());
    }

    static String bucket(String location) {
        return location.substring(Locations.S3.length()).split("/", 2)[0];
    }

    static String key(String location) {
        String[] bucketAndKey = location.substring(Locations.S3.length()).split("/", 2);
        return bucketAndKey.length == 1 ? "" : bucketAndKey[1];
    }

    /** The verb completes "cannot ... LOCATION". */
    <T> T send(String verb, String location, long bytes, Request<T> request) throws IOException {
        return sendUnless(_ -> false, verb, location, bytes, request).orElseThrow();
    }

    /**
     * Empty if S3 refuses in the expected way. The SDK gives up on a busy server within a second or two, so that is tried
     * again here until the timeout has passed.
     */
    <T> Optional<T> sendUnless(
            Predicate<S3Exception> expected, String verb, String location, long bytes, Request<T> request)
            throws IOException {
        Duration allowed = timeout.multipliedBy(1 + bytes / BYTES_PER_TIMEOUT);
        Target target = new Target(
                bucket(location),
                key(location),
                AwsRequestOverrideConfiguration.builder()
                        .apiCallAttemptTimeout(allowed)
                        .apiCallTimeout(allowed.multipliedBy(2))
                        .build(),
                storage);
        String failed = "cannot " + verb + " " + location + ": ";
        S3Client client = clients.get();
        Instant deadline = Instant.now().plus(timeout);
        for (Duration pause = FIRST_PAUSE; ; pause = pause.multipliedBy(2)) {
            try {
                return Optional.of(request.send(client, target));
            } catch (S3Exception e) {
                if (expected.test(e)) {
                    return Optional.empty();
                } else if (!isBusy(e) || Instant.now().plus(pause).isAfter(deadline)) {
                    throw new StoreException(failed + explain(e), e);
                }
            } catch (SdkException e) {
                throw unanswered(failed, e);
            }
            Tasks.pause(pause);
        }
    }

    static boolean isMissing(S3Exception refusal) {
        return refusal.statusCode() == 404 && !code(refusal).equals("NoSuchBucket");
    }

    static String code(S3Exception refusal) {
        return refusal.awsErrorDetails() == null
                ? ""
                : Objects.requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
    }

    private static boolean isBusy(S3Exception refusal) {
        return (refusal.statusCode() >= 500 && refusal.statusCode() != 501) || refusal.statusCode() == 429;
    }

    private static String explain(S3Exception refusal) {
        String answer = "S3 answered " + (refusal.statusCode() + " " + code(refusal)).strip();
        if (isBusy(refusal)) {
            return answer + " again and again. Run again when it has recovered";
        }
        return switch (refusal.statusCode()) {
            case 301, 307 -> answer + ". The bucket is in another region; set camel.component.aws2-s3.region";
            case 401, 403 ->
                answer + ". Check the credentials in camel.component.aws2-s3.* and what they may do in this bucket";
            case 404 ->
                code(refusal).equals("NoSuchUpload")
                        ? answer + ". Something aborted the upload; run again"
                        : answer + ". Check the bucket's name, and create it if it is new";
            default -> answer + ": " + Failures.describe(refusal);
        };
    }

    private PannierException unanswered(String failed, SdkException failure) {
        String advice = ". Check the network and camel.component.aws2-s3.uri-endpoint-override";
        if (failure instanceof ApiCallTimeoutException
                || failure instanceof ApiCallAttemptTimeoutException
                || Failures.find(failure, SocketTimeoutException.class).isPresent()) {
            return new StoreException(failed + "S3 did not answer in time" + advice + ", or raise timeout", failure);
        } else if (Failures.find(failure, IOException.class).isPresent()) {
            return new TransientException(failed + Failures.describe(failure) + advice, failure);
        }
        return new StoreException(failed + Failures.describe(failure), failure);
    }
}

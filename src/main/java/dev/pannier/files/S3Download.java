package dev.pannier.files;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** One version of an object. After a dropped connection it goes on from where it was, and never into another version. */
final class S3Download extends BulkInputStream {
    private static final int TRIES_WITHOUT_PROGRESS = 4;

    private final S3Requests requests;
    private final StoredFile file;
    private @Nullable ResponseInputStream<?> response;
    private long position;

    S3Download(S3Requests requests, StoredFile file) {
        this.requests = requests;
        this.file = file;
    }

    static String eTag(StoredFile file) {
        return '"' + file.version() + '"';
    }

    @Override
    int readSome(byte[] into, int from, int count) throws IOException {
        if (position == file.size()) {
            return -1;
        }
        for (int tries = 1; ; tries++) {
            InputStream in = response();
            try {
                int read = in.read(into, from, count);
                if (read < 0) {
                    throw new EOFException("the connection was closed early");
                }
                position += read;
                return read;
            } catch (IOException | SdkException e) {
                close();
                if (tries == TRIES_WITHOUT_PROGRESS) {
                    throw new StoreException(
                            "cannot read " + file.location() + " past byte " + position + ": " + Failures.describe(e)
                                    + ". Check the network, and run again",
                            e);
                }
            }
        }
    }

    private InputStream response() throws IOException {
        if (response == null) {
            try {
                response = request().orElseThrow(() -> StoreException.changed(file));
            } catch (StoreException e) {
                // An archived object, or one under another key, is a bad file, and must not hold up the others.
                if (e.getCause() instanceof S3Exception refusal && refusal.statusCode() == 403) {
                    throw new PannierException(Failures.describe(e), refusal);
                }
                throw e;
            }
        }
        return response;
    }

    /** Empty if this version is no longer there. */
    private Optional<ResponseInputStream<?>> request() throws IOException {
        Predicate<S3Exception> changed = refusal -> refusal.statusCode() == 412 || S3Requests.isMissing(refusal);
        return requests.sendUnless(
                changed,
                "read",
                file.location(),
                0,
                (s3, at) -> s3.getObject(get -> get.bucket(at.bucket())
                        .key(at.key())
                        .ifMatch(eTag(file))
                        .range(position == 0 ? null : "bytes=" + position + "-")
                        .overrideConfiguration(at.limits())));
    }

    /** Closing a response reads it to its end, so one that is left early is aborted. */
    @Override
    public void close() throws IOException {
        ResponseInputStream<?> closing = response;
        response = null;
        if (closing != null && position < file.size()) {
            closing.abort();
        } else if (closing != null) {
            closing.close();
        }
    }
}

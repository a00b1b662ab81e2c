package dev.pannier.files;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A file on its way to S3. Each part gathers in a temporary file, from which it can be sent again, and goes up while the
 * next is written. So the heap holds no part, however large they are and however many files are open.
 */
final class S3Draft implements Store.Draft {
    private static final long FIRST_PART_BYTES = 10 << 20;
    private static final int PARTS_PER_SIZE = 1000;

    private final Tasks tasks;
    private final Scratches scratches;
    private final CompletableFuture<S3Upload> upload = new CompletableFuture<>();
    private @Nullable Scratch part;
    private int partsSent;

    /** The upload is created in the background, since the first one waits for the client to be built. */
    S3Draft(S3Requests requests, String location, Tasks tasks, Scratches scratches, Consumer<String> leftovers)
            throws IOException {
        this.tasks = tasks;
        this.scratches = scratches;
        tasks.start(() -> {
            try {
                S3Upload created = S3Upload.create(requests, location);
                leftovers.accept(created.leftover());
                upload.complete(created);
            } catch (IOException | RuntimeException | Error e) {
                upload.completeExceptionally(e);
                throw e;
            }
        });
    }

    /** Doubles every thousand parts, so that S3's 10,000 hold 10 TB and none passes its 5 GiB. */
    static long partSize(int number) {
        return FIRST_PART_BYTES << ((number - 1) / PARTS_PER_SIZE);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        int written = 0;
        while (written < count) {
            Scratch current = part();
            long room = partSize(partsSent + 1) - current.size();
            int taken = (int) Math.min(room, count - written);
            current.append(bytes, from + written, taken);
            written += taken;
            if (taken == room) {
                sendPart();
            }
        }
    }

    @Override
    public void finish() throws IOException {
        if (part != null || partsSent == 0) {
            sendPart();
        }
    }

    private Scratch part() throws IOException {
        if (part == null) {
            part = scratches.take();
        }
        return part;
    }

    private void sendPart() throws IOException {
        Scratch full = part();
        int number = ++partsSent;
        tasks.start(() -> {
            try {
                // If the upload could not be created, the task that tried reports why.
                if (upload.handle((_, failure) -> failure == null).join()) {
                    RequestBody body =
                            RequestBody.fromContentProvider(full::read, full.size(), "application/octet-stream");
                    upload.join().send(number, body, full.size());
                }
            } finally {
                scratches.giveBack(full);
            }
        });
        part = null;
    }

    @Override
    public String token() {
        return upload.join().token();
    }

    @Override
    public void close() throws IOException {
        if (part != null) {
            part.close();
        }
    }
}

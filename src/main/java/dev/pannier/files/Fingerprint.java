package dev.pannier.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells whether two files hold the same bytes, by their length and two different CRCs. Processors compute those far
 * faster than a cryptographic hash, and the question is only about accidents. The text form is stored in state.
 */
final class Fingerprint extends OutputStream {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private long size;

    /** Reads the file to its end. */
    static String of(Store store, StoredFile file) throws IOException {
        try (InputStream in = store.open(file)) {
            Fingerprint fingerprint = new Fingerprint();
            in.transferTo(fingerprint);
            return fingerprint.toString();
        }
    }

    /** Whether the file has this fingerprint. It is read only if its size leaves that open. */
    static boolean matches(String fingerprint, Store store, StoredFile file) throws IOException {
        return hasSize(fingerprint, file.size()) && fingerprint.equals(of(store, file));
    }

    static boolean hasSize(String fingerprint, long size) {
        return fingerprint.startsWith(size + "-");
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        first.update(bytes, from, count);
        second.update(bytes, from, count);
        size += count;
    }

    long size() {
        return size;
    }

    @Override
    public String toString() {
        return size + "-" + HexFormat.of().toHexDigits(first.getValue() << Integer.SIZE | second.getValue());
    }
}

package dev.pannier.files;

import dev.pannier.run.Ledger;
import dev.pannier.run.Reading;
import dev.pannier.run.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What one sink has got of a source's files. The ledger maps each location to {@code FINGERPRINT VERSION}: the version
 * spares reading a file that is plainly the same, and the fingerprint recognises one that was only touched or copied.
 */
final class LoadedFiles {
    private static final int LOOKED_UP_AT_ONCE = 5000;

    private final Store store;
    private final Reading reading;
    private final Map<StoredFile, String> touched;
    private final Map<StoredFile, String> renewed = new HashMap<>();
    private final List<StoredFile> changed = new ArrayList<>();
    private int listed;
    private long digest;

    /** {@code touched} keeps the fingerprints that had to be taken, from one run to the next. */
    LoadedFiles(Store store, Reading reading, Map<StoredFile, String> touched) {
        this.store = store;
        this.reading = reading;
        this.touched = touched;
    }

    /** The files that are new or have changed. Called once. */
    List<StoredFile> missingFrom(List<StoredFile> files) throws IOException {
        if (reading.ledgerIsLost() && wereLoadedLast(files)) {
            return List.of();
        }
        Ledger ledger = reading.ledger();
        List<StoredFile> missing = new ArrayList<>();
        for (int from = 0; from < files.size(); from += LOOKED_UP_AT_ONCE) {
            List<StoredFile> some = files.subList(from, Math.min(files.size(), from + LOOKED_UP_AT_ONCE));
            Map<String, String> entries =
                    ledger.get(some.stream().map(StoredFile::location).toList());
            for (StoredFile file : some) {
                String entry = entries.get(file.location());
                if (entry == null || !isLoaded(file, entry)) {
                    missing.add(file);
                }
            }
        }
        return List.copyOf(missing);
    }

    List<StoredFile> changed() {
        return changed;
    }

    private boolean isLoaded(StoredFile file, String entry) throws IOException {
        String[] fingerprintAndVersion = entry.split(" ", 2);
        String fingerprint = fingerprintAndVersion[0];
        if (!fingerprintAndVersion[1].equals(file.version())) {
            if (!Fingerprint.hasSize(fingerprint, file.size()) || !fingerprint.equals(fingerprintOf(file))) {
                changed.add(file);
                return false;
            }
            renewed.put(file, fingerprint);
        }
        count(file, fingerprint);
        return true;
    }

    /** The position is a digest of the whole listing, and the sink keeps it, so it outlives the state store. */
    private boolean wereLoadedLast(List<StoredFile> files) throws IOException {
        for (StoredFile file : files) {
            count(file, fingerprintOf(file));
        }
        return reading.position(Source.ONLY_SLOT).equals(Optional.of(position()));
    }

    private String fingerprintOf(StoredFile file) throws IOException {
        String fingerprint = touched.get(file);
        if (fingerprint == null) {
            fingerprint = Fingerprint.of(store, file);
            touched.put(file, fingerprint);
        }
        return fingerprint;
    }

    /** Enters the files that have now been read, and returns the new position. */
    Map<String, String> record(List<FileInput> inputs) throws IOException {
        for (FileInput input : inputs) {
            String fingerprint = input.fingerprint();
            count(input.file(), fingerprint);
            enter(input.file(), fingerprint);
        }
        renewed.forEach(this::enter);
        return Map.of(Source.ONLY_SLOT, position());
    }

    private void enter(StoredFile file, String fingerprint) {
        reading.ledger().put(file.location(), fingerprint + " " + file.version());
    }

    private void count(StoredFile file, String fingerprint) {
        listed++;
        digest += UUID.nameUUIDFromBytes((fingerprint + file.location()).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }

    private String position() {
        return Plural.of(listed, "file") + ", digest " + HexFormat.of().toHexDigits(digest);
    }
}

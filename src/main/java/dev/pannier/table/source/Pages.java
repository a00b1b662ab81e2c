package dev.pannier.table.source;

import dev.pannier.rows.ByteBuilder;
import dev.pannier.run.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Entries in a ledger, packed into pages that are named for how their entries' hashes begin. Only pages that differ are
 * written, so the cost of a poll to the state store follows what changed.
 */
final class Pages {
    private static final String PREFIX = "rows ";
    private static final int LARGEST_AVERAGE_BYTES = 16 * 1024;

    private final Ledger ledger;

    /** Of each page that is stored and not yet replaced: the sum of its entries' hashes, which ignores their order. */
    private final Map<String, Long> stored = new HashMap<>();

    private final Map<Long, Page> open = new HashMap<>();
    private int digits;

    private static final class Page {
        private final ByteBuilder entries = new ByteBuilder(1024);
        private long sum;
    }

    Pages(Ledger ledger) {
        this.ledger = ledger;
    }

    void read(Partitions.Visitor visitor) {
        ledger.forEach((name, page) -> {
            if (name.startsWith(PREFIX)) {
                try {
                    stored.put(name, visit(ByteBuffer.wrap(Base64.getDecoder().decode(page)), visitor));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }

    private static long visit(ByteBuffer entries, Partitions.Visitor visitor) throws IOException {
        long sum = 0;
        while (entries.hasRemaining()) {
            Entry entry = Entry.readFrom(entries);
            sum += entry.wholeHash();
            visitor.visit(entry, 0);
        }
        return sum;
    }

    /** Starts to replace all that was {@link #read} with entries of this size in all. */
    void startWriting(long bytes) {
        digits = 0;
        while (bytes >> (4 * digits) > LARGEST_AVERAGE_BYTES) {
            digits++;
        }
    }

    void add(long hash, Entry entry) {
        Page page = open.computeIfAbsent(digits == 0 ? 0 : hash & (-1L << (Long.SIZE - 4 * digits)), _ -> new Page());
        entry.writeTo(page.entries);
        page.sum += entry.wholeHash();
    }

    /** Says that no more hashes will begin with the byte that the last ones did. */
    void endPartition() {
        if (digits >= 2) {
            flush();
        }
    }

    void finish() {
        flush();
        stored.keySet().forEach(ledger::remove);
    }

    private void flush() {
        open.forEach((start, page) -> {
            String name = PREFIX + HexFormat.of().toHexDigits(start).substring(0, digits);
            if (!Long.valueOf(page.sum).equals(stored.remove(name))) {
                ledger.put(name, Base64.getEncoder().encodeToString(page.entries.toByteArray()));
            }
        });
        open.clear();
    }
}

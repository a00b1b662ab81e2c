package dev.pannier.run;

import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A source's bulky memory for one sink, such as the files it has loaded. Reads see the last commit; writes are staged and
 * take effect only if this load commits. Thread-safe.
 */
public interface Ledger {
    /** The values of those of these keys that are there. */
    Map<String, String> get(Collection<String> keys);

    /** Visits every entry, in flat memory. The visitor may write. */
    void forEach(BiConsumer<String, String> visitor);

    void put(String key, String value);

    void remove(String key);
}

package dev.pannier.table.source;

import dev.pannier.rows.ConfigurationException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What each run reads. Where {@code keys} is empty, the primary key stands in. */
public sealed interface ReadMode {
    /** Every row. */
    record All() implements ReadMode {}

    /**
     * The rows past a cursor.
     *
     * @param startAfter the cursor's values, separated by commas, up to which rows count as sent at first
     */
    record New(List<String> cursor, List<String> keys, Optional<Duration> lookBack, Optional<String> startAfter)
            implements ReadMode {
        public New {
            if (cursor.isEmpty()) {
                throw new ConfigurationException("read=new needs a cursor: a column that grows with each new row, as"
                        + " in cursor=id or cursor=updated_at. For a table without one, use read=changed");
            }
        }
    }

    /** The rows that differ from the previous poll's. */
    record Changed(List<String> keys, boolean deletes) implements ReadMode {}
}

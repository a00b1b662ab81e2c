package dev.pannier.table.source;

import dev.pannier.rows.Batches;
import dev.pannier.run.Extract;
import dev.pannier.run.Source;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** The rows that a poll sends, with the temporary files that it took to find them. */
record Difference(Batches batches, Comparison comparison, String position, Resources resources) implements Extract {
    /** What to close when the extract is closed, or when there turns out to be none. */
    static final class Resources implements Closeable {
        private final Deque<Closeable> open = new ArrayDeque<>();

        <T extends Closeable> T add(T resource) {
            open.push(resource);
            return resource;
        }

        @Override
        public void close() throws IOException {
            if (!open.isEmpty()) {
                Closeable latest = open.pop();
                try (latest) {
                    close();
                }
            }
        }
    }

    @FunctionalInterface
    interface Search {
        Extract find(Resources resources) throws IOException;
    }

    static Extract search(Search search) throws IOException {
        Resources resources = new Resources();
        Extract found = Extract.NOTHING;
        try {
            found = search.find(resources);
            return found;
        } finally {
            if (!(found instanceof Difference)) {
                resources.close();
            }
        }
    }

    @Override
    public Map<String, String> finish() throws IOException {
        comparison.remember();
        return Map.of(Source.ONLY_SLOT, position);
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}

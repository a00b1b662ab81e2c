package dev.pannier.table.source;

/** The ids from {@code first} to {@code last}, both included. */
record Span(long first, long last) {
    boolean contains(long id) {
        return first <= id && id <= last;
    }

    long size() {
        return last - first + 1;
    }
}

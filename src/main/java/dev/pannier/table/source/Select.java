package dev.pannier.table.source;

import java.util.List;

/** A statement, and the values of its parameters. */
record Select(String sql, List<Object> values) {}

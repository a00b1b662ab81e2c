package dev.pannier.table.dialect;

import java.time.Duration;

/**
 * How long a load waits for the database.
 *
 * @param lock for a lock, or for its turn at a table
 * @param statement for the answer to one statement; zero is no limit
 */
public record Patience(Duration lock, Duration statement) {}

package dev.pannier.table.source;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.RunTime;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Which rows and columns to read.
 *
 * @param columns empty for all
 * @param zone what a time without a zone means where an instant is needed
 */
public record Selection(
        Optional<String> query, List<String> columns, Optional<String> where, ZeroDates zeroDates, ZoneId zone) {
    /** What to make of MySQL's {@code 0000-00-00} and {@code 2020-05-00}. */
    public enum ZeroDates {
        REJECT,
        NULL
    }

    public Selection {
        if (query.isPresent() && (where.isPresent() || !columns.isEmpty())) {
            throw new ConfigurationException(
                    "query cannot go with " + (where.isPresent() ? "where" : "columns") + "; say it in the query");
        }
    }

    /** With {@code {run:PATTERN}} filled in. */
    Selection at(Instant time) {
        return new Selection(
                query.map(sql -> RunTime.fill(sql, time, zone)),
                columns,
                where.map(sql -> RunTime.fill(sql, time, zone)),
                zeroDates,
                zone);
    }
}

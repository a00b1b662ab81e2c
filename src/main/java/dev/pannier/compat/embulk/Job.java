package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Holes;
import dev.pannier.compat.Translation;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Run;
import dev.pannier.run.Step;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A route that is being put together from an Embulk config. */
final class Job {
    private static final Run TRIAL = new Run("translation", "translation", Instant.EPOCH, Map.of(), true);

    final Translation translation;

    /** The zone of the machine, in which Embulk reads the clock and a database's zoneless times. */
    final ZoneId localZone;

    /** Whether a diff file carries the position from one run to the next. */
    final boolean resumes;

    private final List<Address> steps = new ArrayList<>();

    /** The columns so far, where the config tells them. A timestamp's pattern is the one that Embulk prints it by. */
    private Optional<Schema> columns = Optional.empty();

    private boolean incremental;

    Job(Translation translation, ZoneId localZone, boolean resumes) {
        this.translation = translation;
        this.localZone = localZone;
        this.resumes = resumes;
    }

    List<Address> steps() {
        return steps;
    }

    void add(Address step) {
        steps.add(step);
    }

    /** Adds a step that changes the columns' names or number, as {@code effect} does. */
    void add(Address step, Step effect) {
        add(step);
        columns = columns.map(schema -> effect.schemaAfter(schema, TRIAL, Extent.WHOLE));
    }

    /** Changes columns in place, by expressions for each name. */
    void replace(Map<String, String> expressions, ZoneId zone) {
        if (!expressions.isEmpty()) {
            String list = expressions.entrySet().stream()
                    .map(entry -> entry.getValue() + " AS " + Quote.name(entry.getKey()))
                    .collect(Collectors.joining(", "));
            add(new Address("rows:select")
                    .with("sql", "* REPLACE (" + list + ")")
                    .with("zone", zone));
        }
    }

    Optional<Schema> columns() {
        return columns;
    }

    void declare(Schema schema) {
        columns = Optional.of(schema);
    }

    /** Whether the source reads only what is new to the route. */
    boolean isIncremental() {
        return incremental;
    }

    void readNew(Address source) {
        incremental = true;
        source.with("read", "new");
    }

    /** Gives a path that holds the time the zone that Liquid would have read the clock in. */
    Address files(String path) {
        Address files = new Address("files:" + path);
        return translation.holes().in(path).stream().anyMatch(Holes.Time.class::isInstance)
                ? files.with("zone", localZone)
                : files;
    }
}

package dev.pannier.compat.embulk;

import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Tally;
import dev.pannier.state.RoutePositions;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps Embulk's position and the route's in step. The diff file says where to start, as it does for Embulk. While it is as
 * Pannier left it, the state store has the last word, so a kill between a commit and the file's rewrite repeats no row.
 */
public final class Resumption implements RunListener {
    private final String routeId;
    private final Optional<DiffFile> diff;

    /** The target, for a table source; absent for files, whose ledger is right wherever they start. */
    private final Optional<String> target;

    private final List<String> start;
    private volatile Tally tally = new Tally();
    private volatile List<String> reached = List.of();

    private Resumption(String routeId, Optional<DiffFile> diff, Optional<String> target, List<String> start) {
        this.routeId = routeId;
        this.diff = diff;
        this.target = target;
        this.start = start;
    }

    static Resumption ofPath(String routeId, DiffFile diff) {
        return new Resumption(routeId, Optional.of(diff), Optional.empty(), List.of());
    }

    static Resumption ofRecord(String routeId, Optional<DiffFile> diff, String target, List<String> start) {
        return new Resumption(routeId, diff, Optional.of(target), start);
    }

    /** Call before a run that may write. Forgets the route's own position if the user has set another. */
    public void prepare(Supplier<RoutePositions> store) {
        diff.ifPresent(DiffFile::checkWritable);
        if (target.isPresent()
                && diff.filter(file -> file.isStamped(stamp(start))).isEmpty()) {
            RoutePositions positions = store.get();
            List<RoutePositions.Stream> streams = positions.list().stream()
                    .filter(stream -> stream.route().equals(routeId))
                    .toList();
            if (!streams.isEmpty()) {
                positions.reset(streams);
            }
            diff.ifPresent(file -> file.stamp(stamp(start)));
        }
    }

    @Override
    public void loading(Run run, String sink, Tally counts) {
        if (run.routeId().equals(routeId)) {
            tally = counts;
        }
    }

    @Override
    public void ended(RunReport report) {
        if (report.run().routeId().equals(routeId) && report.outcome().succeeded()) {
            reached = tally.bookmark();
        }
    }

    /** Call after the run. It is not done by the listener, whose failure would not fail the command. */
    public void save() {
        List<String> values = reached;
        if (diff.isEmpty() || values.isEmpty()) {
            return;
        } else if (target.isEmpty()) {
            diff.get()
                    .save(
                            Optional.empty(),
                            "last_path",
                            Quote.text(values.getFirst().replaceFirst("^s3://[^/]+/", "")));
        } else {
            List<String> spelled =
                    values.stream().map(Resumption::spelledForEmbulk).toList();
            String record = spelled.stream()
                    .map(value -> value.matches("-?(0|[1-9]\\d*)") ? value : Quote.text(value))
                    .collect(Collectors.joining(", ", "[", "]"));
            diff.get().save(Optional.of(stamp(spelled)), "last_record", record);
        }
    }

    /** Embulk wants a T and six places, should anyone go back to it. */
    private static String spelledForEmbulk(String value) {
        Matcher time = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d)\\.?(\\d{0,6})(Z?)")
                .matcher(value);
        return time.matches()
                ? time.group(1) + "T" + time.group(2) + "." + (time.group(3) + "000000").substring(0, 6) + time.group(4)
                : value;
    }

    /** A dated target is part of it, since the store keeps a position for each target and only the file spans them. */
    private String stamp(List<String> position) {
        return UUID.nameUUIDFromBytes((routeId + target + position).getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}

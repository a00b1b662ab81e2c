package dev.pannier.run;

import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** The input of one run. It is opened once per sink and again for a retry, each time from that sink's position. */
public interface Source {
    /** The slot of a source that has one position. */
    String ONLY_SLOT = "-";

    /** For messages; never holds a secret. */
    String describe();

    /**
     * What a position belongs to. It changes when an edit makes old positions meaningless, and not with the run's time or
     * a password. It is stored, so it holds no secret.
     */
    String identity();

    Extent extent();

    /** What must be remembered when the rows go to such a sink. */
    Memory memory(Repeat repeat);

    /** True if a successful run takes its input away, as by moving files, so that all of it must be read. */
    default boolean usesUpInput() {
        return false;
    }

    /** The positions that this run may move, such as the partitions assigned to this node. */
    default Set<String> slots() {
        return Set.of(ONLY_SLOT);
    }

    /** See {@link Run#variables}. */
    default Map<String, String> variables() {
        return Map.of();
    }

    /** True if the firing has a run for each of several tables, which its {@link #variables} tell apart. */
    default boolean isOneOfSeveral() {
        return false;
    }

    /** Starts a read from the beginning of what this sink has not got. It never resumes an earlier read. */
    Extract open(Reading reading) throws IOException;

    /** Called once, when the run is over, to move files or release what it holds. A dry run must change nothing. */
    default void end(RunReport report) throws IOException {}
}

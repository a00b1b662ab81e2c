package dev.pannier.files;

import dev.pannier.run.Count;
import dev.pannier.run.Failures;
import dev.pannier.run.LoadReport;
import dev.pannier.run.LostOutputException;
import dev.pannier.run.OvertakenException;
import dev.pannier.run.RunReport;
import dev.pannier.run.TransientException;
import dev.pannier.run.UnavailableException;
import dev.pannier.run.UnknownOutcomeException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Keeps a bad file from blocking an inbox. After a failure the listing is cut into ranges, which are run one after another
 * in name order, until the bad file has failed on its own and the others have loaded. The cuts outlast a firing, since
 * {@code poll:} makes only one run of each.
 */
final class Triage {
    /** So many failures that name no file, with no success between them, are the target's fault. */
    private static final int MOST_DOUBT = 24;

    /** A failure before any row was read is far more likely to be the target's. */
    private static final int DOUBT_WITHOUT_ROWS = 8;

    private static final List<Class<? extends Throwable>> NO_FAULT_OF_A_FILE = List.of(
            StoreException.class,
            TransientException.class,
            UnavailableException.class,
            UnknownOutcomeException.class,
            OvertakenException.class,
            LostOutputException.class,
            InterruptedIOException.class);

    /** The last location of each range but the last. */
    private final TreeSet<String> cuts = new TreeSet<>();

    private String done = "";
    private int doubt;

    /** What a run's end says about its files. */
    enum Finding {
        LOADED,
        BAD_FILE,
        FAILED_ON_ROWS,
        FAILED_BEFORE_ROWS,
        NO_FAULT_OF_A_FILE
    }

    record Verdict(Finding finding, Optional<StoredFile> culprit) {
        boolean mayBeAnUnnamedFile() {
            return finding == Finding.FAILED_ON_ROWS || finding == Finding.FAILED_BEFORE_ROWS;
        }
    }

    /** Formats, steps and sinks all name the file and line of what they refuse, so the message tells the culprit. */
    static Verdict judge(RunReport report, List<StoredFile> taken) {
        if (report.outcome().succeeded()) {
            return new Verdict(Finding.LOADED, Optional.empty());
        }
        Predicate<Class<? extends Throwable>> causedBy = type -> report.failure()
                .flatMap(failure -> Failures.find(failure, type))
                .isPresent();
        Optional<LoadReport> failed = report.loads().stream()
                .filter(load -> !load.outcome().succeeded())
                .findFirst();
        if (taken.isEmpty() || failed.isEmpty() || NO_FAULT_OF_A_FILE.stream().anyMatch(causedBy)) {
            return new Verdict(Finding.NO_FAULT_OF_A_FILE, Optional.empty());
        }
        String message = report.error().orElse("");
        Optional<StoredFile> named = taken.stream()
                .filter(file -> message.contains(file.location()))
                .min(Comparator.comparingInt((StoredFile file) -> message.indexOf(file.location()))
                        .thenComparingInt(file -> -file.location().length()));
        if (named.isPresent()) {
            return new Verdict(Finding.BAD_FILE, named);
        } else if (causedBy.test(IOException.class)) {
            return new Verdict(Finding.NO_FAULT_OF_A_FILE, named);
        }
        return new Verdict(
                failed.get().count(Count.READ) > 0 ? Finding.FAILED_ON_ROWS : Finding.FAILED_BEFORE_ROWS, named);
    }

    /** The files of the range that is next, which is all of them while nothing has failed. */
    synchronized List<StoredFile> select(List<StoredFile> files) {
        if (done.isEmpty() && cuts.isEmpty()) {
            return files;
        }
        return files.stream()
                .filter(file -> file.location().compareTo(done) > 0)
                .filter(file -> cuts.isEmpty() || file.location().compareTo(cuts.first()) <= 0)
                .toList();
    }

    /** Moves on after a run that tried to load these files, and says whether another range is due. */
    synchronized boolean advance(Verdict verdict, List<StoredFile> taken) {
        doubt = switch (verdict.finding()) {
            case LOADED, BAD_FILE -> 0;
            case FAILED_ON_ROWS -> doubt + 1;
            case FAILED_BEFORE_ROWS -> doubt + DOUBT_WITHOUT_ROWS;
            case NO_FAULT_OF_A_FILE -> MOST_DOUBT;
        };
        boolean settled = verdict.finding() == Finding.LOADED || taken.size() == 1;
        if (doubt >= MOST_DOUBT || (settled && cuts.isEmpty())) {
            cuts.clear();
            done = "";
            doubt = 0;
            return false;
        } else if (settled) {
            done = Objects.requireNonNull(cuts.pollFirst());
        } else if (verdict.culprit().isPresent()) {
            int culprit = taken.indexOf(verdict.culprit().get());
            cutAfter(culprit - 1, taken);
            cutAfter(culprit, taken);
        } else {
            // The first file gives the columns, so it is the one to doubt if no row was read.
            cutAfter(verdict.finding() == Finding.FAILED_ON_ROWS ? (taken.size() - 1) / 2 : 0, taken);
        }
        return true;
    }

    private void cutAfter(int index, List<StoredFile> files) {
        if (index >= 0 && index < files.size() - 1) {
            cuts.add(files.get(index).location());
        }
    }
}

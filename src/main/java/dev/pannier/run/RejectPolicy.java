package dev.pannier.run;

import dev.pannier.rows.ConfigurationException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** How many bad rows a run may have, and where they are kept. */
public final class RejectPolicy {
    public static final RejectPolicy NONE_ALLOWED = of("0", _ -> Optional.empty());

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final String text;
    private final BigDecimal limit;
    private final boolean percentage;
    private final Function<Run, Optional<Path>> file;
    private final String advice;

    private RejectPolicy(
            String text, BigDecimal limit, boolean percentage, Function<Run, Optional<Path>> file, String advice) {
        this.advice = advice;
        this.text = text;
        this.limit = limit;
        this.percentage = percentage;
        this.file = file;
    }

    /**
     * Reads the options.
     *
     * @param maxRejects a count, or a percentage of the rows read
     * @param file the file to add a run's rejects to, if not one of its own in the state folder
     */
    public static RejectPolicy of(String maxRejects, Function<Run, Optional<Path>> file) {
        String text = maxRejects.strip();
        if (!text.matches("\\d+|(100|\\d{1,2}(\\.\\d+)?) ?%")) {
            throw new ConfigurationException(
                    "maxRejects=" + maxRejects + " is neither a count, such as 10, nor a percentage, such as 0.5%");
        }
        return new RejectPolicy(
                text,
                new BigDecimal(text.replace("%", "").strip()),
                text.endsWith("%"),
                file,
                "Correct the input, or set maxRejects on the source to load the other rows");
    }

    /** The same policy, with other words for what to do about a bad row where none is allowed. */
    public RejectPolicy advising(String words) {
        return new RejectPolicy(text, limit, percentage, file, words);
    }

    String advice() {
        return advice;
    }

    boolean allowsNone() {
        return limit.signum() == 0;
    }

    /** A percentage cannot be judged until everything has been read. */
    boolean allowsSoFar(long rejected) {
        return percentage || BigDecimal.valueOf(rejected).compareTo(limit) <= 0;
    }

    boolean allowsInAll(long rejected, long read) {
        return percentage
                ? BigDecimal.valueOf(rejected).multiply(HUNDRED).compareTo(limit.multiply(BigDecimal.valueOf(read)))
                        <= 0
                : allowsSoFar(rejected);
    }

    Optional<Path> file(Run run) {
        return file.apply(run);
    }

    @Override
    public String toString() {
        return "maxRejects=" + text;
    }
}

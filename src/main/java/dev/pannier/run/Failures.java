package dev.pannier.run;

import dev.pannier.rows.PannierException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.UnrecoverableKeyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns a chain of exceptions into the one line that a user needs. */
public final class Failures {
    private Failures() {}

    /** Pannier's own message if the chain has one, and otherwise the root cause's, in one line and free of secrets. */
    public static String describe(Throwable failure) {
        return String.join(" ", lines(failure));
    }

    /** As {@link #describe}, keeping the lines of a message that lists several faults. */
    public static List<String> lines(Throwable failure) {
        Throwable telling =
                find(failure, PannierException.class).map(Throwable.class::cast).orElseGet(() -> rootCause(failure));
        return Secrets.hide(message(telling))
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** The outermost exception of this type in the chain. */
    public static <T> Optional<T> find(Throwable failure, Class<T> type) {
        return chain(failure).stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** A key store says that its password is wrong, where the cause below that speaks of padding. */
    private static Throwable rootCause(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return chain.stream()
                .filter(link -> link instanceof IOException && link.getCause() instanceof UnrecoverableKeyException)
                .findFirst()
                .orElse(chain.getLast());
    }

    private static String message(Throwable failure) {
        String message = failure.getMessage();
        return switch (failure) {
            case AccessDeniedException _ -> message + ": permission denied";
            case NoSuchFileException _ -> message + ": no such file or folder";
            case OutOfMemoryError _ -> "out of memory; give the JVM a larger heap with -Xmx";
            default -> message == null || message.isBlank() ? failure.toString() : message;
        };
    }

    private static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && !chain.contains(link); link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }
}

package dev.pannier.rows;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds a column, table or option by the name that a person typed. */
public final class Names {
    private static final int SUGGESTIONS = 3;

    private Names() {}

    /**
     * The name itself if it is there, or else the only one that differs by case or surrounding spaces.
     *
     * @param what the kind of thing, for the message when several match
     */
    public static Optional<String> find(String wanted, Collection<String> names, String what) {
        if (names.contains(wanted)) {
            return Optional.of(wanted);
        }
        String folded = fold(wanted);
        List<String> matches =
                names.stream().filter(name -> fold(name).equals(folded)).toList();
        if (matches.size() > 1) {
            throw new PannierException(what + " \"" + wanted + "\" could be \"" + String.join("\" or \"", matches)
                    + "\"; write the one you mean exactly");
        }
        return matches.stream().findFirst();
    }

    /** The form in which two spellings of one name are equal. */
    public static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** A sentence to append that offers the nearest names, or nothing if none is near. */
    public static String suggest(String wanted, Collection<String> names) {
        String folded = fold(wanted);
        int allowed = Math.max(2, folded.length() / 3);
        List<String> near = names.stream()
                .filter(name ->
                        distance(folded, fold(name)) <= allowed || fold(name).contains(folded))
                .sorted(Comparator.comparingInt(name -> distance(folded, fold(name))))
                .limit(SUGGESTIONS)
                .toList();
        return near.isEmpty() ? "" : " Did you mean " + String.join(" or ", near) + "?";
    }

    private static int distance(String left, String right) {
        int[] costs = IntStream.rangeClosed(0, right.length()).toArray();
        for (int i = 0; i < left.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 0; j < right.length(); j++) {
                int replaced = diagonal + (left.charAt(i) == right.charAt(j) ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replaced, Math.min(diagonal, costs[j]) + 1);
            }
        }
        return costs[right.length()];
    }
}

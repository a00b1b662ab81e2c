package dev.pannier.format;

import dev.pannier.rows.Names;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names in a file's header, to be searched for the columns that a route or an earlier file names. */
public final class ColumnNames {
    /** The most columns in a file, which is also the most in a spreadsheet. */
    public static final int MAX_COLUMNS = 16_384;

    private final List<String> names;
    private final Map<String, List<Integer>> exact = new HashMap<>();
    private final Map<String, List<Integer>> loose = new HashMap<>();

    public ColumnNames(List<String> names) {
        this.names = names;
        for (int i = 0; i < names.size(); i++) {
            exact.computeIfAbsent(names.get(i), _ -> new ArrayList<>()).add(i);
        }
    }

    /** Where the name is: exactly so if it is, or else in any case and with any spaces, underscores and hyphens. */
    public List<Integer> find(String name) {
        List<Integer> found = exact.get(name);
        if (found != null) {
            return found;
        }
        if (loose.isEmpty()) {
            for (int i = 0; i < names.size(); i++) {
                loose.computeIfAbsent(loosely(names.get(i)), _ -> new ArrayList<>())
                        .add(i);
            }
        }
        String key = loosely(name);
        return key.isEmpty() ? List.of() : loose.getOrDefault(key, List.of());
    }

    /** The form in which two spellings of a name are equal. */
    public static String loosely(String name) {
        StringBuilder kept = new StringBuilder();
        for (char next :
                Names.fold(Normalizer.normalize(name, Normalizer.Form.NFKC)).toCharArray()) {
            if (!Character.isWhitespace(next)
                    && next != '_'
                    && next != '-'
                    && Character.getType(next) != Character.FORMAT) {
                kept.append(next);
            }
        }
        return kept.toString();
    }

    /** The names for a message, cut short if there are many. */
    public static String list(List<String> names) {
        String all = String.join(", ", names).replaceAll("\\p{Cntrl}", " ");
        return all.length() > 300 ? all.substring(0, 300) + "..." : all;
    }
}

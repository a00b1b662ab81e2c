package dev.pannier.transform;

import dev.pannier.rows.ConfigurationException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the options that list columns. A name with a comma or a quote in it is written in double quotes. */
public final class NameLists {
    private static final String NAME = "\\s*(\"(?:[^\"]++|\"\")*+\"|[^\\s,\"][^,\"]*?)";
    private static final String END = "\\s*(?:,\\s*|$)";

    private NameLists() {}

    /** Reads {@code id, "a,b"}. */
    public static List<String> names(String option, String text) {
        return items(option, text, NAME, "id, \"unit price\"").stream()
                .map(item -> unquote(item.group(1)))
                .toList();
    }

    /** Reads {@code old AS new, other AS "new name"}. */
    public static Map<String, String> pairs(String option, String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (MatchResult item :
                items(option, text, NAME + "\\s+(?i:AS)\\s" + NAME, "old AS new, other AS \"new name\"")) {
            if (pairs.put(unquote(item.group(1)), unquote(item.group(2))) != null) {
                throw new ConfigurationException(option + " names " + item.group(1) + " twice");
            }
        }
        return pairs;
    }

    /** A name as these lists, and SQL, have it. */
    public static String quote(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\p{N}_]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The items of a comma-separated list, each of which must match. */
    static List<MatchResult> items(String option, String text, String item, String example) {
        Matcher next = Pattern.compile(item + END).matcher(text);
        List<MatchResult> items = new ArrayList<>();
        int at = 0;
        do {
            if (!next.region(at, text.length()).lookingAt()) {
                throw new ConfigurationException(
                        option + " cannot be read from \"" + text.substring(at) + "\"; write it like: " + example);
            }
            items.add(next.toMatchResult());
            at = next.end();
        } while (at < text.length());
        return items;
    }

    private static String unquote(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }
}

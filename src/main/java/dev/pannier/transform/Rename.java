package dev.pannier.transform;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.run.Load;
import dev.pannier.run.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Renames some columns one by one, and then all of them by rules. */
public final class Rename implements Step {
    private static final String ARGUMENT = "'(?:[^']++|'')*+'|\\d{1,9}";
    private static final String RULE = "\\s*(\\w+)\\s*(?:\\(((?:\\s*(?:" + ARGUMENT + ")\\s*,?)*)\\))?";
    private static final String RULES = "lower, upper, truncate(30), replace('[^a-z]', '_'), unique('_')";

    private final Map<String, String> pairs;
    private final List<UnaryOperator<List<String>>> rules;

    /** Takes the options as they are written; either may be empty. */
    public Rename(String columns, String rules) {
        this.pairs = columns.isBlank() ? Map.of() : NameLists.pairs("columns", columns);
        this.rules = rules.isBlank()
                ? List.of()
                : NameLists.items("rules", rules, RULE, RULES).stream()
                        .map(Rename::rule)
                        .toList();
    }

    @Override
    public Batches apply(Batches input, Load load) {
        Schema schema = input.schema();
        List<String> names = new ArrayList<>(schema.names());
        for (Map.Entry<String, String> pair : pairs.entrySet()) {
            names.set(schema.require(pair.getKey(), "rows:rename"), pair.getValue());
        }
        for (UnaryOperator<List<String>> rule : rules) {
            names = rule.apply(names);
        }
        List<Column> columns = new ArrayList<>();
        for (String name : names) {
            if (name.isEmpty() || names.indexOf(name) < columns.size()) {
                throw new ConfigurationException(
                        "rows:rename gives " + schema.column(columns.size()).name() + " the name \"" + name
                                + "\", which is " + (name.isEmpty() ? "empty" : "taken; add the rule unique"));
            }
            columns.add(schema.column(columns.size()).named(name));
        }
        return input.map(new Schema(columns), UnaryOperator.identity());
    }

    private static UnaryOperator<List<String>> rule(MatchResult rule) {
        List<String> given = Pattern.compile(ARGUMENT)
                .matcher(Objects.requireNonNullElse(rule.group(2), ""))
                .results()
                .map(MatchResult::group)
                .toList();
        String shape = given.stream()
                .map(argument -> argument.startsWith("'") ? "t" : "n")
                .collect(Collectors.joining());
        return switch (rule.group(1) + ":" + shape) {
            case "lower:" -> each(name -> name.toLowerCase(Locale.ROOT));
            case "upper:" -> each(name -> name.toUpperCase(Locale.ROOT));
            case "truncate:n" -> each(name -> cut(name, number(given, 0, 0)));
            case "replace:tt" -> each(name -> replace(name, text(given.get(0)), text(given.get(1))));
            case "unique:", "unique:t", "unique:tn", "unique:tnn", "unique:tnnn" ->
                new Numbering(
                        given.isEmpty() ? "_" : text(given.get(0)),
                        number(given, 1, 1),
                        number(given, 2, 1),
                        number(given, 3, Integer.MAX_VALUE));
            default ->
                throw new ConfigurationException("rules has " + rule.group().strip() + "; the rules are like " + RULES);
        };
    }

    private static UnaryOperator<List<String>> each(UnaryOperator<String> change) {
        return names -> names.stream().map(change).toList();
    }

    private static String replace(String name, String expression, String replacement) {
        try {
            return name.replaceAll(expression, replacement);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ConfigurationException("rules cannot replace '" + expression + "' by '" + replacement + "': "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private static String text(String quoted) {
        return quoted.substring(1, quoted.length() - 1).replace("''", "'");
    }

    private static int number(List<String> given, int index, int otherwise) {
        return index < given.size() ? Integer.parseInt(given.get(index)) : otherwise;
    }

    private static String cut(String name, int length) {
        return name.codePointCount(0, name.length()) <= length
                ? name
                : name.substring(0, name.offsetByCodePoints(0, Math.max(0, length)));
    }

    /** Gives each repeat of a name its count as a suffix, passing over suffixed names that are in use. */
    private record Numbering(String separator, int first, int digits, int maxLength)
            implements UnaryOperator<List<String>> {
        @Override
        public List<String> apply(List<String> names) {
            Map<String, Integer> seen = new HashMap<>();
            List<String> result = new ArrayList<>();
            for (String name : names) {
                int count = seen.merge(name, 1, Integer::sum);
                String candidate = cut(name, maxLength);
                if (result.contains(candidate)) {
                    for (candidate = numbered(name, count);
                            result.contains(candidate) || names.contains(candidate);
                            candidate = numbered(name, count)) {
                        count = seen.merge(name, 1, Integer::sum);
                    }
                }
                result.add(candidate);
            }
            return result;
        }

        private String numbered(String name, int count) {
            String number = Integer.toString(first + count - 1);
            String suffix = separator + "0".repeat(Math.max(0, digits - number.length())) + number;
            return cut(name, maxLength - suffix.length()) + suffix;
        }
    }
}

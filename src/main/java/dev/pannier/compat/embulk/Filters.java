package dev.pannier.compat.embulk;

import dev.pannier.compat.Address;
import dev.pannier.compat.Section;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Step;
import dev.pannier.transform.Drop;
import dev.pannier.transform.NameLists;
import dev.pannier.transform.Rename;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** The {@code rename}, {@code remove_columns} and {@code speedometer} filters, as row steps. */
final class Filters {
    private static final List<String> RULES = List.of(
            "lower_to_upper",
            "upper_to_lower",
            "truncate",
            "regex_replace",
            "character_types",
            "first_character_types",
            "unique_number_suffix");

    private Filters() {}

    static void translate(Job job, Section filter) {
        String type = filter.choice("type", null, List.of("rename", "remove_columns", "speedometer"));
        switch (type) {
            case "rename" -> rename(job, filter);
            case "remove_columns" -> removeColumns(job, filter);
            default -> speedometer(job, filter);
        }
    }

    private static void rename(Job job, Section filter) {
        Section pairs = filter.section("columns");
        String columns = pairs.keys().stream()
                .map(name -> NameLists.quote(name) + " AS " + NameLists.quote(pairs.required(name)))
                .collect(Collectors.joining(", "));
        String rules = filter.sections("rules").stream().map(Filters::rule).collect(Collectors.joining(", "));
        if (!columns.isEmpty() || !rules.isEmpty()) {
            Address step = new Address("rows:rename")
                    .withUnless("columns", columns, "")
                    .withUnless("rules", rules, "");
            add(job, filter, step, () -> new Rename(columns, rules));
        }
    }

    private static String rule(Section rule) {
        return switch (rule.choice("rule", null, RULES)) {
            case "lower_to_upper" -> "upper";
            case "upper_to_lower" -> "lower";
            case "truncate" -> "truncate(" + rule.number("max_length").orElse(128L) + ")";
            case "regex_replace" ->
                replace(rule.required("match"), rule.text("replace").orElseGet(() -> rule.required("replace")));
            case "character_types" -> replace(others(rule), Matcher.quoteReplacement(rule.text("replace", "_")));
            case "first_character_types" -> {
                if (rule.has("prefix") == rule.has("replace")) {
                    throw rule.problem("prefix", "or replace must be given, but not both");
                }
                yield replace(
                        "^" + others(rule),
                        rule.has("prefix")
                                ? Matcher.quoteReplacement(rule.required("prefix")) + "$0"
                                : Matcher.quoteReplacement(rule.required("replace")));
            }
            default ->
                "unique(" + Quote.text(rule.text("delimiter", "_")) + ", "
                        + rule.number("offset").orElse(1L) + ", "
                        + rule.number("digits").orElse(1L)
                        + rule.number("max_length").map(length -> ", " + length).orElse("") + ")";
        };
    }

    /** An expression for a character that the rule does not pass. */
    private static String others(Section rule) {
        List<String> ranges = rule.texts("pass_types");
        if (!List.of("a-z", "A-Z", "0-9").containsAll(ranges)) {
            throw rule.problem("pass_types", "may hold only a-z, A-Z and 0-9");
        }
        String passed =
                String.join("", ranges) + rule.text("pass_characters", "").replaceAll("[\\p{Punct}&&[^_]]", "\\\\$0");
        return passed.isEmpty() ? "." : "[^" + passed + "]";
    }

    private static String replace(String expression, String replacement) {
        return "replace(" + Quote.text(expression) + ", " + Quote.text(replacement) + ")";
    }

    private static void removeColumns(Job job, Section filter) {
        boolean keep = filter.has("keep");
        if (keep == filter.has("remove")) {
            throw filter.problem("remove", "or keep must be given, but not both");
        }
        List<String> names = filter.texts(keep ? "keep" : "remove");
        boolean ignoreMissing = filter.flag("accept_unmatched_columns", false);
        if (keep || !names.isEmpty()) {
            Address step = new Address("rows:drop")
                    .with(
                            keep ? "keep" : "columns",
                            names.stream().map(NameLists::quote).collect(Collectors.joining(", ")))
                    .withUnless("ignoreMissing", ignoreMissing, false);
            add(job, filter, step, () -> new Drop(names, keep, ignoreMissing));
        }
    }

    private static void add(Job job, Section filter, Address step, Supplier<Step> effect) {
        try {
            job.add(step, effect.get());
        } catch (ConfigurationException e) {
            throw filter.problem("type", "cannot be applied: " + e.getMessage());
        }
    }

    private static void speedometer(Job job, Section filter) {
        job.add(new Address("rows:throttle")
                .withUnless("bytesPerSecond", filter.text("speed_limit", "0"), 0)
                .withUnless("logEvery", filter.text("log_interval_seconds", "10") + "s", "10s"));
        filter.tuning("max_sleep_millisec", "delimiter", "record_padding_size", "label", "column_options");
        filter.tuning("default_timezone", "default_timestamp_format", "default_date");
    }
}

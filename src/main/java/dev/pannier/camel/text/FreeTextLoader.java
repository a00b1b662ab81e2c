package dev.pannier.camel.text;

import dev.pannier.rows.ConfigurationException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.dsl.yaml.common.YamlDeserializationContext;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Camel's YAML loader, with the paths and options of Pannier's endpoints swapped for {@link FreeText} placeholders. */
final class FreeTextLoader extends YamlRoutesBuilderLoader {
    private static final Pattern PANNIER_URI = Pattern.compile("(?s)(files|table|topic|rows)(:.*)?");
    private static final Pattern PATH_AND_QUERY = Pattern.compile("(?s)((?:\\{\\{.*?}}|[^?])*+)(\\?.*)?");
    private static final Pattern PLACEHOLDER_AS_VALUE = Pattern.compile("(?<==)\\{\\{[^{}]*}}(?=&|$)");
    private static final Pattern SAFE_IN_URI = Pattern.compile("[A-Za-z0-9][A-Za-z0-9./*-]*");
    private static final Pattern SIMPLE_EXPRESSION = Pattern.compile("\\$\\{[^{}]*}");
    private static final Set<String> URI_KEYS = Set.of("uri", "to", "toD", "poll", "wireTap");

    /** Steps that evaluate their URI per exchange, and so must still see its expressions. */
    private static final Set<String> DYNAMIC_STEPS = Set.of("toD", "poll", "wireTap");

    private final FreeText freeText;
    private final Runnable beforeEachFile;

    FreeTextLoader(FreeText freeText, Runnable beforeEachFile) {
        this.beforeEachFile = beforeEachFile;
        this.freeText = freeText;
    }

    @Override
    public boolean isSupportedExtension(String extension) {
        return extension.matches("(.*\\.)?ya?ml");
    }

    @Override
    protected RouteBuilder builder(YamlDeserializationContext yaml, Node root) {
        beforeEachFile.run();
        visit(root, "", Collections.newSetFromMap(new IdentityHashMap<>()));
        return super.builder(yaml, root);
    }

    /** An anchor makes a node appear in several places, and it must be rewritten only once. */
    private void visit(Node node, String step, Set<Node> visited) {
        if (!visited.add(node)) {
            return;
        }
        if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> visit(item, step, visited));
        } else if (node instanceof MappingNode mapping) {
            boolean ours =
                    mapping.getValue().stream().anyMatch(entry -> key(entry).equals("uri") && isPannierUri(entry));
            mapping.getValue().replaceAll(entry -> {
                if (isPannierUri(entry)) {
                    boolean dynamic = DYNAMIC_STEPS.contains(key(entry).equals("uri") ? step : key(entry));
                    return withValue(entry, protectUri(((ScalarNode) entry.getValueNode()).getValue(), dynamic));
                } else if (ours
                        && key(entry).equals("parameters")
                        && entry.getValueNode() instanceof MappingNode options) {
                    return new NodeTuple(entry.getKeyNode(), protectOptions(options, DYNAMIC_STEPS.contains(step)));
                }
                visit(entry.getValueNode(), key(entry), visited);
                return withTrueLine(entry);
            });
        }
    }

    /** Camel takes a step to start one line above its mapping, which is untrue of one in braces. */
    private static NodeTuple withTrueLine(NodeTuple entry) {
        if (URI_KEYS.contains(key(entry))
                && entry.getValueNode() instanceof MappingNode step
                && step.getFlowStyle() == FlowStyle.FLOW) {
            Optional<Mark> below = step.getStartMark()
                    .map(mark -> new Mark(
                            mark.getName(),
                            mark.getIndex(),
                            mark.getLine() + 1,
                            mark.getColumn(),
                            mark.getBuffer(),
                            mark.getPointer()));
            return new NodeTuple(
                    entry.getKeyNode(),
                    new MappingNode(step.getTag(), true, step.getValue(), FlowStyle.FLOW, below, step.getEndMark()));
        }
        return entry;
    }

    private static boolean isPannierUri(NodeTuple entry) {
        return URI_KEYS.contains(key(entry))
                && entry.getValueNode() instanceof ScalarNode uri
                && PANNIER_URI.matcher(uri.getValue()).matches();
    }

    /** A query string follows Camel's rules, but a property's value in one was not written with them in mind. */
    private String protectUri(String uri, boolean dynamic) {
        int colon = uri.indexOf(':');
        Matcher parts = PATH_AND_QUERY.matcher(uri.substring(colon + 1).strip());
        if (colon < 0 || !parts.matches()) {
            return uri;
        }
        String query = PLACEHOLDER_AS_VALUE
                .matcher(Optional.ofNullable(parts.group(2)).orElse(""))
                .replaceAll(placeholder -> freeText.placeholderFor(placeholder.group()));
        String path = parts.group(1).replaceFirst("^//", "");
        return uri.substring(0, colon + 1)
                + (SAFE_IN_URI.matcher(path).matches() ? path : protect(path, dynamic))
                + query;
    }

    private MappingNode protectOptions(MappingNode options, boolean dynamic) {
        Set<String> seen = new HashSet<>();
        List<NodeTuple> entries = options.getValue().stream()
                .map(option -> {
                    if (!seen.add(key(option))) {
                        throw problem(option, "is given twice");
                    }
                    return withValue(option, protect(text(option, option.getValueNode()), dynamic));
                })
                .toList();
        return new MappingNode(
                options.getTag(), true, entries, options.getFlowStyle(), options.getStartMark(), options.getEndMark());
    }

    /** A YAML list is taken for the comma-separated list that an option such as {@code keys} expects. */
    private static String text(NodeTuple option, Node value) {
        if (value instanceof ScalarNode scalar) {
            return scalar.getValue();
        } else if (value instanceof SequenceNode list) {
            return list.getValue().stream().map(item -> text(option, item)).collect(Collectors.joining(", "));
        }
        throw problem(option, "must be text; put it in quotes if it starts with a brace");
    }

    private String protect(String text, boolean dynamic) {
        StringBuilder result = new StringBuilder();
        int done = 0;
        Matcher expressions = SIMPLE_EXPRESSION.matcher(text);
        while (dynamic && expressions.find()) {
            result.append(freeText.placeholderFor(text.substring(done, expressions.start())))
                    .append(expressions.group());
            done = expressions.end();
        }
        return result.append(freeText.placeholderFor(text.substring(done))).toString();
    }

    private static ConfigurationException problem(NodeTuple option, String what) {
        String place = option.getKeyNode()
                .getStartMark()
                .map(mark -> mark.getName().replaceFirst("^file:", "") + ", line " + (mark.getLine() + 1) + ": ")
                .orElse("");
        return new ConfigurationException(place + "the option " + key(option) + " " + what);
    }

    private static NodeTuple withValue(NodeTuple entry, String value) {
        Node old = entry.getValueNode();
        return new NodeTuple(
                entry.getKeyNode(),
                new ScalarNode(Tag.STR, true, value, ScalarStyle.DOUBLE_QUOTED, old.getStartMark(), old.getEndMark()));
    }

    private static String key(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }
}

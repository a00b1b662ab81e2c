package dev.pannier.compat.embulk;

import dev.pannier.compat.Section.Setting;
import dev.pannier.compat.Translation;
import dev.pannier.rows.ConfigurationException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Reads YAML into settings whose values stay text. Its errors quote nothing from the file, which may hold secrets. */
final class Yaml {
    private static final int DEEPEST = 20;

    private final String file;
    private final String lineSuffix;
    private final Translation translation;

    /** {@code lineSuffix} follows each line number, to say what it counts. */
    Yaml(String file, String lineSuffix, Translation translation) {
        this.file = file;
        this.lineSuffix = lineSuffix;
        this.translation = translation;
    }

    /** A top-level key that only holds an anchor for the others is left out. */
    Map<String, Setting> read(String text) {
        Optional<Node> root;
        try {
            root = new Compose(
                            LoadSettings.builder().setAllowNonScalarKeys(true).build())
                    .composeString(text);
        } catch (MarkedYamlEngineException e) {
            String problem = e.getProblem()
                    .replaceFirst(
                            "(?s)(alias|character|handle|found) ['\\W]*[^<\\s].*?\\(.*|(alias|handle) .*", "$1$2");
            throw new ConfigurationException(file + place(e.getProblemMark()) + ": this is not valid YAML: " + problem);
        } catch (YamlEngineException e) {
            throw new ConfigurationException(file + " is not valid YAML: " + e.getMessage());
        }
        if (root.isEmpty()) {
            return Map.of();
        } else if (!(root.get() instanceof MappingNode mapping)) {
            throw new ConfigurationException(file + " must hold keys and values, such as in: and out:");
        } else {
            Map<String, Setting> settings = entries(mapping, 0);
            mapping.getValue().stream()
                    .filter(entry -> entry.getValueNode().getAnchor().isPresent()
                            && !key(entry).matches("in|out|filters|exec"))
                    .forEach(entry -> settings.remove(key(entry)));
            return settings;
        }
    }

    private Map<String, Setting> entries(MappingNode mapping, int depth) {
        Map<String, Setting> entries = new LinkedHashMap<>();
        Set<String> own = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            Node value = entry.getValueNode();
            String place = place(entry.getKeyNode().getStartMark());
            if (key(entry).equals("<<")) {
                for (Node merged : value instanceof SequenceNode list ? list.getValue() : List.of(value)) {
                    if (!(merged instanceof MappingNode inherited) || depth > DEEPEST) {
                        throw new ConfigurationException(file + place + ": << must name a group of settings");
                    }
                    entries(inherited, depth + 1).forEach(entries::putIfAbsent);
                }
            } else {
                if (!own.add(key(entry))) {
                    translation.warn(file + place + ": " + key(entry) + " is given twice; the last one counts");
                }
                entries.put(key(entry), new Setting(value(value, depth + 1), place));
            }
        }
        return entries;
    }

    private @Nullable Object value(Node node, int depth) {
        if (depth > DEEPEST) {
            throw new ConfigurationException(
                    file + place(node.getStartMark()) + ": the settings are nested too deeply");
        } else if (node instanceof MappingNode mapping) {
            return entries(mapping, depth);
        } else if (node instanceof SequenceNode list) {
            return list.getValue().stream()
                    .map(item -> new Setting(value(item, depth + 1), place(item.getStartMark())))
                    .toList();
        }
        ScalarNode scalar = (ScalarNode) node;
        if (!scalar.getTag().getValue().startsWith(Tag.PREFIX)
                && !scalar.getTag().equals(Tag.ENV_TAG)) {
            throw new ConfigurationException(
                    file + place(node.getStartMark()) + ": a value that starts with ! needs quotes");
        }
        return scalar.isPlain() && scalar.getValue().matches("|~|null|Null|NULL") ? null : scalar.getValue();
    }

    private String key(NodeTuple entry) {
        if (entry.getKeyNode() instanceof ScalarNode key) {
            return key.getValue();
        }
        throw new ConfigurationException(file + place(entry.getKeyNode().getStartMark())
                + ": a key must be plain text. If this is Liquid, the file's name must end in .yml.liquid");
    }

    private String place(Optional<Mark> mark) {
        return mark.map(found -> ", line " + (found.getLine() + 1) + lineSuffix).orElse("");
    }
}

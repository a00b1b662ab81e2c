package dev.pannier.table.dialect;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's name in JDBC's terms, where a MySQL database is a catalog. */
public record TableName(@Nullable String catalog, @Nullable String schema, String name) {
    private static final Pattern PART =
            Pattern.compile("\\s*(?:\"((?:[^\"]|\"\")+)\"|`([^`]+)`|\\[([^]]+)]|([^.]*[^.\\s]))\\s*(?:\\.(?=.)|$)");

    /** Reads {@code table}, {@code schema.table} or {@code catalog.schema.table}. A part that holds a dot is quoted. */
    public static TableName parse(String text) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        while (end < text.length() && part.region(end, text.length()).lookingAt()) {
            parts.add(
                    part.group(1) != null
                            ? part.group(1).replace("\"\"", "\"")
                            : Stream.of(part.group(2), part.group(3), part.group(4))
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow());
            end = part.end();
        }
        int count = parts.size();
        if (end < text.length() || count == 0 || count > 3) {
            throw new ConfigurationException("\"" + text + "\" is not a table's name. Write it like sales or"
                    + " shop.sales, with double quotes around a part that holds a dot");
        }
        return new TableName(
                count > 2 ? parts.get(0) : null, count > 1 ? parts.get(count - 2) : null, parts.get(count - 1));
    }

    /** Another table in the same schema. */
    public TableName sibling(String otherName) {
        return new TableName(catalog, schema, otherName);
    }

    /** Stands for the table in a named lock, however its name is cased. Other versions must get the same number. */
    long lockNumber() {
        return UUID.nameUUIDFromBytes(Names.fold(toString()).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }

    /** Text that {@link #parse} reads back. */
    public String typed() {
        return parts().stream().map(TableName::quoteIfNeeded).collect(Collectors.joining("."));
    }

    public static String quoteIfNeeded(String part) {
        return part.matches("[\\p{L}\\p{N}_]+") ? part : '"' + part.replace("\"", "\"\"") + '"';
    }

    public List<String> parts() {
        return Stream.of(catalog, schema, name).filter(Objects::nonNull).toList();
    }

    @Override
    public String toString() {
        return String.join(".", parts());
    }
}

package dev.pannier.table.dialect;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A foreign key that points at a table.
 *
 * @param guardsItself true if the database refuses to delete a row that is referred to, and names the constraint
 */
public record Reference(TableName child, List<String> childColumns, List<String> parentColumns, boolean guardsItself) {
    /** One pair of columns of a foreign key. */
    record Part(TableName child, String constraint, String childColumn, String parentColumn, boolean guardsItself) {
        /** Reads the other components from the third column on. */
        static Part read(TableName child, ResultSet row) throws SQLException {
            return new Part(child, row.getString(3), row.getString(4), row.getString(5), row.getBoolean(6));
        }
    }

    static List<Reference> join(List<Part> parts) {
        return Queries.grouped(parts, part -> List.of(part.child(), part.constraint()), part -> part).stream()
                .map(key -> new Reference(
                        key.getFirst().child(),
                        key.stream().map(Part::childColumn).toList(),
                        key.stream().map(Part::parentColumn).toList(),
                        key.getFirst().guardsItself()))
                .toList();
    }
}

package dev.pannier.rows;

/** A named, typed column. */
public record Column(String name, ColumnType type, Spelling spelling) {
    public Column(String name, ColumnType type) {
        this(name, type, Spelling.USUAL);
    }

    public Column named(String newName) {
        return new Column(newName, type, spelling);
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}

package dev.pannier.format.parquet;

import dev.pannier.format.ColumnNames;
import dev.pannier.format.Contents;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.parquet.ParquetFile.Field;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchReader;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.Conversion;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Reads Parquet files, matching their columns by name to the declared ones or to those of the first file. */
public final class ParquetFiles {
    private final ReadOptions options;

    public ParquetFiles(ReadOptions options) {
        this.options = options;
    }

    public Batches read(Contents contents, Rejects rejects) throws IOException {
        Schema declared = options.columns();
        Schema schema = declared != null
                        && declared.columns().stream()
                                .noneMatch(column -> column.type().untyped())
                ? declared
                : contents.find(this::columnsOf).orElseThrow(contents::noColumns);
        return Batches.of(schema, contents.splits(content -> open(content, schema, rejects)));
    }

    /** The file's own columns, or its types for those that are declared with none. */
    private Optional<Schema> columnsOf(Input content) throws IOException {
        try (ParquetFile file = new ParquetFile(content)) {
            List<Column> columns = new ArrayList<>();
            Schema declared = options.columns();
            if (declared == null) {
                for (Field field : file.fields()) {
                    columns.add(new Column(field.element().getName(), type(file, field), options.spelling()));
                }
                return Optional.of(new Schema(columns));
            }
            List<Optional<Field>> fields = match(file, declared);
            for (int i = 0; i < fields.size(); i++) {
                Column column = declared.column(i);
                columns.add(column.type().untyped() ? stored(file, fields.get(i), column) : column);
            }
            return Optional.of(new Schema(columns));
        }
    }

    private BatchReader open(Input content, Schema schema, Rejects rejects) throws IOException {
        ParquetFile file = new ParquetFile(content);
        try {
            List<Optional<Field>> fields = match(file, schema);
            if (options.columns() == null
                    && !options.grid().allowExtraColumns()
                    && fields.stream().filter(Optional::isPresent).count()
                            < file.fields().size()) {
                throw new PannierException(file.name()
                        + " has columns that the first file lacks; list the columns that you want in columns");
            }
            List<Column> columns = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                columns.add(stored(file, fields.get(i), schema.column(i)));
            }
            Schema stored = new Schema(columns);
            UnaryOperator<Batch> conversion = Conversion.ofBatches(stored, schema, ZoneOffset.UTC, rejects);
            return new RowGroups(file, fields, stored, conversion, rejects);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private List<Optional<Field>> match(ParquetFile file, Schema schema) {
        List<String> names =
                file.fields().stream().map(field -> field.element().getName()).toList();
        ColumnNames search = new ColumnNames(names);
        List<Optional<Field>> fields = new ArrayList<>();
        for (String name : schema.names()) {
            List<Integer> found = search.find(name);
            if (found.size() > 1 || (found.isEmpty() && !options.grid().allowMissingColumns())) {
                throw new PannierException(
                        file.name() + " has " + (found.isEmpty() ? "no" : "more than one") + " column \""
                                + name + "\"; it has " + ColumnNames.list(names) + "." + Names.suggest(name, names)
                                + " Correct columns, or set allowMissingColumns=true to read a missing one as NULL");
            }
            fields.add(found.stream().findFirst().map(file.fields()::get));
        }
        return fields;
    }

    /** The column with the type that it has in the file. Older writers store strings as plain bytes. */
    private static Column stored(ParquetFile file, Optional<Field> field, Column wanted) {
        ColumnType type = field.map(present -> type(file, present)).orElse(wanted.type());
        boolean text = type.equals(ColumnType.BYTES) && wanted.type().equals(ColumnType.STRING);
        return new Column(wanted.name(), text ? ColumnType.STRING : type, wanted.spelling());
    }

    private static ColumnType type(ParquetFile file, Field field) {
        return field.decoder()
                .orElseThrow(() -> new PannierException(
                        file.name() + ": the column \"" + field.element().getName()
                                + "\" is nested or of a type that cannot be read; list the others in columns"))
                .type();
    }
}

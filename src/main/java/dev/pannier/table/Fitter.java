package dev.pannier.table;

import dev.pannier.rows.BadValueException;
import dev.pannier.rows.Batch;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.LongVector;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import dev.pannier.rows.text.Conversion;
import dev.pannier.rows.text.ValueParser;
import dev.pannier.table.dialect.Limit;
import dev.pannier.table.dialect.TableColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives rows the types of the table's columns, and rejects those that it could not hold exactly. Thread-safe. */
final class Fitter {
    private final Target target;
    private final Mode mode;
    private final Rejects rejects;
    private final List<Conversion> conversions = new ArrayList<>();
    private final List<String> inputNames;
    private final int flagIndex;
    private final @Nullable Conversion flag;
    private final boolean carriesDeletes;

    private Fitter(Batches input, Target target, TableWrite write, Rejects rejects) {
        this.target = target;
        this.mode = write.mode();
        this.rejects = rejects;
        Schema schema = input.schema();
        inputNames = schema.names();
        for (int i = 0; i < target.columns().size(); i++) {
            conversions.add(conversion(
                    schema.column(target.sources().get(i)), target.columns().get(i), write.zone()));
        }
        flagIndex = mode.deleteFlag().map(name -> schema.find(name).orElse(-1)).orElse(-1);
        flag = flagIndex < 0 ? null : Conversion.of(schema.column(flagIndex), ColumnType.BOOLEAN, write.zone());
        carriesDeletes = input.carriesDeletes();
    }

    static Batches fit(Batches input, Target target, TableWrite write, Rejects rejects) {
        return input.map(target.schema(), new Fitter(input, target, write, rejects)::fit);
    }

    /** Rejects the rows that {@link #fit} would, and leaves the others as they are. */
    static Batches screen(Batches input, Target target, TableWrite write, Rejects rejects) {
        Fitter fitter = new Fitter(input, target, write, rejects);
        return input.map(input.schema(), batch -> {
            RowFaults faults = new RowFaults(batch);
            fitter.convert(batch, faults);
            return faults.removeFrom(batch, rejects);
        });
    }

    /** MySQL's BOOLEAN is a small number, so text for it may be either. */
    private static Conversion conversion(Column from, TableColumn to, ZoneId zone) {
        boolean isNumberOrTruth = to.typeName().equals("boolean") && to.type().kind() == ColumnType.Kind.LONG;
        Conversion usual = Conversion.of(from, to.type(), zone);
        if (!isNumberOrTruth || from.type().kind() != ColumnType.Kind.STRING) {
            return usual;
        }
        ValueParser truth = ValueParser.of(ColumnType.BOOLEAN, from.spelling());
        ValueParser number = ValueParser.of(ColumnType.LONG, from.spelling());
        return (values, faults) -> {
            BytesVector text = (BytesVector) values;
            LongVector truths = new LongVector(ColumnType.BOOLEAN, text.size());
            LongVector parsed = new LongVector(ColumnType.LONG, text.size());
            for (int row = 0; row < text.size(); row++) {
                try {
                    if (text.isNull(row)) {
                        parsed.addNull();
                    } else if (text.getString(row).chars().anyMatch(Character::isDigit)) {
                        number.parse(text.array(), text.start(row), text.end(row), parsed);
                    } else {
                        truth.parse(text.array(), text.start(row), text.end(row), truths);
                        parsed.addFrom(truths, truths.size() - 1);
                    }
                } catch (BadValueException e) {
                    faults.add(row, from.name(), values, e.reason());
                    parsed.addNull();
                }
            }
            return parsed;
        };
    }

    private Batch fit(Batch batch) {
        RowFaults faults = new RowFaults(batch);
        return faults.removeFrom(batch.withColumns(convert(batch, faults)), rejects);
    }

    private List<Vector> convert(Batch batch, RowFaults faults) {
        if (target.columns().isEmpty() && batch.size() > 0) {
            throw new PannierException(batch.origin().place(0) + ": the input has no columns to load");
        }
        LongVector deletes = carriesDeletes || flag != null ? deletes(batch, faults) : null;
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < conversions.size(); i++) {
            int source = target.sources().get(i);
            Vector values = conversions.get(i).apply(batch.column(source), faults);
            TableColumn column = target.columns().get(i);
            for (Limit limit : column.limits()) {
                for (int row = 0; row < values.size(); row++) {
                    String fault = values.isNull(row) ? null : limit.fault(values, row);
                    if (fault != null) {
                        faults.add(row, inputNames.get(source), batch.column(source), fault);
                    }
                }
            }
            checkNulls(column, inputNames.get(source), values, deletes, faults);
            columns.add(values);
        }
        if (target.takesDeletes()) {
            columns.add(Objects.requireNonNull(deletes));
        }
        return columns;
    }

    private LongVector deletes(Batch batch, RowFaults faults) {
        LongVector flags = flag == null ? null : (LongVector) flag.apply(batch.column(flagIndex), faults);
        LongVector deletes = new LongVector(ColumnType.LONG, batch.size());
        for (int row = 0; row < batch.size(); row++) {
            boolean isDelete =
                    batch.origin().isDelete(row) || (flags != null && !flags.isNull(row) && flags.getLong(row) != 0);
            deletes.addLong(isDelete ? 1 : 0);
            if (isDelete && !mode.isKeyed()) {
                int index = target.sources()
                        .get(
                                target.keys().isEmpty()
                                        ? 0
                                        : target.columns().indexOf(target.keys().getFirst()));
                faults.add(
                        row,
                        inputNames.get(index),
                        batch.column(index),
                        "is in a row that stands for a deletion, which only mode=upsert can carry out");
            }
        }
        return deletes;
    }

    /** A trigger or a sequence may yet fill a column that is NOT NULL, and a delete needs only its key. */
    private void checkNulls(
            TableColumn column, String name, Vector values, @Nullable LongVector deletes, RowFaults faults) {
        boolean isKey = mode.isKeyed() && target.keys().contains(column);
        boolean needsValue = !column.nullable()
                && column.fill() != TableColumn.Fill.SEQUENCE_FOR_NULL
                && !target.surroundings().hasTriggers();
        for (int row = 0; (isKey || needsValue) && row < values.size(); row++) {
            if (values.isNull(row) && (isKey || deletes == null || deletes.getLong(row) == 0)) {
                faults.add(
                        row,
                        name,
                        values,
                        isKey ? "a key cannot be NULL" : "there is no value, and the column is NOT NULL");
            }
        }
    }
}

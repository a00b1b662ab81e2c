package dev.pannier.format;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ColumnType.Kind;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Spelling.DecimalMark;
import dev.pannier.rows.text.Conversion;
import dev.pannier.rows.text.TypeGuesser;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one whole reading of a file shows about its columns, and about options that might read it better. */
public final class Survey {
    /** Not NA or N/A, which are as often real values. */
    private static final List<String> NULL_STRINGS = List.of("NULL", "\\N", "null");

    private static final Set<Kind> TEMPORAL = Set.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT);

    private final Schema found;
    private final boolean csv;
    private final List<TypeGuesser> guessers;
    private final Set<String> nullStrings = ConcurrentHashMap.newKeySet();

    private Survey(Schema found, FileFormat format) {
        this.found = found;
        csv = format == FileFormat.CSV || format == FileFormat.TSV;
        guessers = newGuessers();
    }

    public static Survey of(Input file, ReadOptions options) throws IOException {
        Batches batches = new AnyFileReader(options).read(List.of(file), Rejects.NONE_ALLOWED);
        Survey survey = new Survey(batches.schema(), new Contents(List.of(file), options.packing()).format());
        batches.drain(new BatchWriter<List<TypeGuesser>>() {
            @Override
            public List<TypeGuesser> prepare(Batch batch) {
                return survey.look(batch);
            }

            @Override
            public void write(List<TypeGuesser> seen) {
                for (int i = 0; i < seen.size(); i++) {
                    survey.guessers.get(i).merge(seen.get(i));
                }
            }
        });
        return survey;
    }

    private List<TypeGuesser> newGuessers() {
        return found.columns().stream()
                .map(column -> new TypeGuesser(column.type().untyped() ? column.spelling() : Spelling.USUAL))
                .toList();
    }

    private List<TypeGuesser> look(Batch batch) {
        List<TypeGuesser> seen = newGuessers();
        for (int i = 0; i < found.size(); i++) {
            Column column = found.column(i);
            if (isOpen(column)) {
                BytesVector text = (BytesVector) Conversion.of(column, ColumnType.STRING, ZoneOffset.UTC)
                        .apply(batch.column(i), new RowFaults(batch));
                seen.get(i).add(text);
                for (int row = 0; csv && row < text.size(); row++) {
                    int length = text.end(row) - text.start(row);
                    if ((length == 2 || length == 4) && NULL_STRINGS.contains(text.getString(row))) {
                        nullStrings.add(text.getString(row));
                    }
                }
            }
        }
        return seen;
    }

    private static boolean isOpen(Column column) {
        return column.type().untyped() || column.type().equals(ColumnType.ANY_DECIMAL);
    }

    /** The columns, with types that hold every value. */
    public Schema schema() {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            columns.add(new Column(found.column(i).name(), type(i)));
        }
        return new Schema(columns);
    }

    private ColumnType type(int index) {
        ColumnType given = found.column(index).type();
        ColumnType guessed = guessers.get(index).type();
        if (!given.untyped()) {
            return isOpen(found.column(index)) && guessed.kind() != Kind.STRING ? guessed : given;
        }
        // A format that has numbers of its own had a reason to keep this one as text.
        return csv || TEMPORAL.contains(guessed.kind()) ? guessed : ColumnType.STRING;
    }

    public long typedColumns() {
        return schema().columns().stream()
                .filter(column -> column.type().kind() != Kind.STRING)
                .count();
    }

    /** For each column that is a string only because its values are ambiguous, the option that would settle them. */
    public Map<String, String> doubts() {
        Map<String, String> doubts = new LinkedHashMap<>();
        for (int i = 0; i < found.size(); i++) {
            String name = found.column(i).name();
            guessers.get(i).missingOption().ifPresent(option -> doubts.put(name, option));
        }
        return doubts;
    }

    /** Values for header, nullString, decimalMark and dateOrder, as far as the file speaks for any. */
    public Map<String, String> suggestions() {
        Map<String, String> options = new HashMap<>();
        if (csv && headerIsData()) {
            options.put("header", "false");
        }
        NULL_STRINGS.stream()
                .filter(nullStrings::contains)
                .findFirst()
                .ifPresent(text -> options.put("nullString", text));
        List<DecimalMark> marks = guessers.stream()
                .flatMap(column -> column.decimalMarkShown().stream())
                .distinct()
                .toList();
        if (csv && marks.equals(List.of(DecimalMark.COMMA))) {
            options.put("decimalMark", "comma");
        } else if (marks.equals(List.of(DecimalMark.POINT)) && doubts().containsValue("decimalMark")) {
            options.put("decimalMark", "point");
        }
        List<String> orders = guessers.stream()
                .flatMap(column -> column.dateOrderShown().stream())
                .map(Enum::name)
                .distinct()
                .toList();
        if (orders.size() == 1) {
            options.put("dateOrder", orders.getFirst());
        }
        return options;
    }

    /** Whether every typed column's heading would pass for one of its values. */
    private boolean headerIsData() {
        boolean anyTyped = false;
        List<TypeGuesser> headed = newGuessers();
        for (int i = 0; i < found.size(); i++) {
            if (guessers.get(i).type().kind() != Kind.STRING
                    && !found.column(i).name().equals("column" + (i + 1))) {
                BytesVector heading = new BytesVector(ColumnType.STRING, 1, 0);
                heading.addString(found.column(i).name());
                headed.get(i).merge(guessers.get(i));
                headed.get(i).add(heading);
                if (headed.get(i).type().kind() == Kind.STRING) {
                    return false;
                }
                anyTyped = true;
            }
        }
        return anyTyped;
    }
}

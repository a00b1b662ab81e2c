package dev.pannier.table;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.Column;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.TypeGuesser;
import dev.pannier.table.dialect.Product;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Picks for each new column that has no type one that fits all of its values. */
final class NewTypes implements BatchWriter<List<NewTypes.Guess>> {
    /** SQLite can compute with decimals of this many digits. Wider ones have to be stored as text. */
    private static final int SQLITE_DIGITS = 15;

    private final Schema schema;
    private final List<Guess> guesses;

    static final class Guess {
        private final int column;
        private final TypeGuesser guesser;
        private int longest;

        Guess(int column, Schema schema) {
            this.column = column;
            guesser = new TypeGuesser(schema.column(column).spelling());
        }
    }

    private NewTypes(Schema schema, List<Column> untyped) {
        this.schema = schema;
        guesses = untyped.stream()
                .map(column -> new Guess(schema.columns().indexOf(column), schema))
                .toList();
    }

    /** The input's schema with these columns typed. */
    static Schema of(Batches input, List<Column> untyped, Product product) throws IOException {
        NewTypes types = new NewTypes(input.schema(), untyped);
        if (!untyped.isEmpty()) {
            input.drain(types);
        }
        List<Column> columns = new ArrayList<>(input.schema().columns());
        for (Guess guess : types.guesses) {
            ColumnType type = guess.guesser.type();
            if (product == Product.SQLITE && type.precision() > 0 && guess.longest + type.scale() <= SQLITE_DIGITS) {
                type = ColumnType.decimal(SQLITE_DIGITS, type.scale());
            }
            columns.set(guess.column, new Column(columns.get(guess.column).name(), type));
        }
        return new Schema(columns);
    }

    @Override
    public List<Guess> prepare(Batch batch) {
        List<Guess> ofBatch =
                guesses.stream().map(guess -> new Guess(guess.column, schema)).toList();
        for (Guess guess : ofBatch) {
            BytesVector text = (BytesVector) batch.column(guess.column);
            guess.guesser.add(text);
            for (int row = 0; row < text.size(); row++) {
                guess.longest = Math.max(guess.longest, text.end(row) - text.start(row));
            }
        }
        return ofBatch;
    }

    @Override
    public void write(List<Guess> ofBatch) {
        for (int i = 0; i < guesses.size(); i++) {
            Guess guess = guesses.get(i);
            guess.guesser.merge(ofBatch.get(i).guesser);
            guess.longest = Math.max(guess.longest, ofBatch.get(i).longest);
        }
    }
}

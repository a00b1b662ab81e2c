package dev.pannier.table.source;

import dev.pannier.rows.Batch;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Schema;
import java.util.List;

/** Reduces a row to its key and a hash of its values. Both are stored, so the recipe must not change. */
final class Fingerprint {
    private final int[] keys;
    private final int[] nameHashes;

    Fingerprint(Schema schema, List<Integer> keys) {
        this.keys = keys.stream().mapToInt(Integer::intValue).toArray();
        this.nameHashes = schema.names().stream().mapToInt(String::hashCode).toArray();
    }

    /** NULLs are left out of the hash, so that adding a column changes no row. */
    Entry of(Batch batch, int row, ByteBuilder scratch) {
        scratch.setLength(0);
        for (int i = 0; i < nameHashes.length; i++) {
            if (!batch.column(i).isNull(row)) {
                scratch.writeInt(nameHashes[i]);
                batch.column(i).writeBinary(row, scratch);
            }
        }
        long content = Entry.hash(scratch.array(), scratch.length());
        scratch.setLength(0);
        for (int key : keys) {
            batch.column(key).writeBinary(row, scratch);
        }
        return new Entry(scratch.toByteArray(), content);
    }
}

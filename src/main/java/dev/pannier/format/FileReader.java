package dev.pannier.format;

import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Turns files into rows. */
public interface FileReader {
    /** The columns, if the options state them. */
    Optional<Schema> declaredSchema();

    /** The rows of these files, one split each and in this order. */
    Batches read(List<? extends Input> files, Rejects rejects) throws IOException;
}

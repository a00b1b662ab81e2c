package dev.pannier.files;

import dev.pannier.rows.PannierException;

/** A store failed, or a file changed under a run. It says nothing against what is in the file. */
final class StoreException extends PannierException {
    private static final long serialVersionUID = 1L;

    StoreException(String message) {
        super(message);
    }

    StoreException(String message, Throwable cause) {
        super(message, cause);
    }

    static StoreException changed(StoredFile file) {
        return new StoreException(file.location()
                + " changed while it was being read, so nothing was loaded. Run again when it is complete");
    }
}

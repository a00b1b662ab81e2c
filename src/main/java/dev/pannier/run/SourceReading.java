package dev.pannier.run;

import dev.pannier.rows.BadRow;
import dev.pannier.rows.Batches;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Rejects;
import java.io.IOException;
import java.util.Optional;

/** What the commit protocol hands a source. */
record SourceReading(
        ActiveRun active,
        Tally tally,
        RejectLog log,
        Repeat repeat,
        Sink sink,
        Memo memo,
        boolean positionsAreShared,
        StartingPoint start,
        Attempt attempt)
        implements Reading {
    @Override
    public Run run() {
        return active.run();
    }

    @Override
    public boolean canStartOver() {
        return sink.canStartOver();
    }

    /** A row that the source rejects never reaches the point where rows are counted as read. */
    @Override
    public Rejects rejects() {
        return new Rejects() {
            @Override
            public void reject(BadRow row) {
                tally.add(Count.READ, 1);
                log.reject(row);
            }

            @Override
            public void passOver(Place blankRow) {
                log.passOver(blankRow);
            }
        };
    }

    @Override
    public Optional<String> position(String slot) {
        return Optional.ofNullable(start.positions().get(slot));
    }

    @Override
    public boolean ledgerIsLost() {
        return start.ledgerIsLost();
    }

    @Override
    public Ledger ledger() {
        if (ledgerIsLost()) {
            throw new PannierException(
                    "the target shows earlier loads by this route that the state store does not have,"
                            + " so reading on could duplicate rows. Restore the state, or start over with: pannier state reset "
                            + run().routeId());
        }
        return attempt.ledger();
    }

    @Override
    public Batches shared(String key, Read read) throws IOException {
        return active.shared(key, read);
    }
}

package dev.pannier.transform;

import dev.pannier.run.Advance;
import dev.pannier.run.Staged;
import java.util.Optional;

/** What a sink with nothing to publish hands the commit protocol. */
final class NothingStaged implements Staged.Transaction {
    @Override
    public void commit(Optional<Advance> advance) {}

    @Override
    public void abort() {}
}

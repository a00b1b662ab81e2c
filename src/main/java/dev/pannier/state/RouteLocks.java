package dev.pannier.state;

import dev.pannier.run.StateStore;

/** Keeps two processes from running one route. */
@FunctionalInterface
interface RouteLocks extends AutoCloseable {
    /** As {@link StateStore#lock}. */
    StateStore.Lock lock(String routeId);

    @Override
    default void close() {}
}

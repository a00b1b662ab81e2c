package dev.pannier.cli;

import dev.pannier.camel.Pannier;
import dev.pannier.state.JdbcStateStore;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** The state store that {@code run} would use with the same properties. */
final class StateAccess implements AutoCloseable {
    private final RouteHost host;

    StateAccess(PropertyOptions properties) {
        host = RouteHost.start(List.of(), properties, pannier -> pannier.setRole(Pannier.Role.INSPECTOR));
    }

    /** Looking does not create a state folder where there is none. */
    <T> List<T> list(Function<JdbcStateStore, List<T>> query) {
        boolean exists =
                store().isShared() || Files.exists(host.pannier().settings().stateFolder());
        return exists ? query.apply(store()) : List.of();
    }

    JdbcStateStore store() {
        return host.pannier().state();
    }

    ZoneId zone() {
        return host.pannier().settings().zone();
    }

    @Override
    public void close() {
        host.close();
    }
}

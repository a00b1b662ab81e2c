package dev.pannier.camel.cluster;

import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;
import org.quartz.impl.jdbcjobstore.InvalidConfigurationException;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Quartz's clustered job store, on the state's database. */
final class SharedJobStore extends JobStoreTX {
    /** Quartz takes a node for dead once it is this much plus 7.5 seconds late. */
    private static final long CHECK_IN_MILLIS = 2000;

    /** Firings that are later than this collapse into one; those less late are each made up for. */
    private static final long MISFIRE_MILLIS = 2000;

    private static final String UNUSED = "pannier";

    private final StoreConnections connections;

    SharedJobStore(StoreConnections connections) throws InvalidConfigurationException {
        this.connections = connections;
        DBConnectionManager.getInstance().addConnectionProvider(UNUSED, new NoProvider());
        setDataSource(UNUSED);
        setDriverDelegateClass(connections.flavour().delegate().getName());
        setTablePrefix(QuartzTables.PREFIX);
        setIsClustered(true);
        setAcquireTriggersWithinLock(true);
        setClusterCheckinInterval(CHECK_IN_MILLIS);
        setMisfireThreshold(MISFIRE_MILLIS);
        setDbRetryInterval(5000);
        setMakeThreadsDaemons(true);
        // Job data would otherwise be Java objects, deserialized from a table that others can write to.
        setUseProperties("true");
    }

    /** Quartz logs under the store's class, and its routine remarks are not Pannier's. */
    @Override
    protected Logger getLog() {
        return LoggerFactory.getLogger(JobStoreTX.class);
    }

    @Override
    protected Connection getConnection() throws JobPersistenceException {
        try {
            return connections.take();
        } catch (PannierException e) {
            throw new JobPersistenceException(Failures.describe(e), e);
        }
    }

    @Override
    protected void closeConnection(@Nullable Connection connection) {
        if (connection != null) {
            connections.giveBack(connection);
        }
    }

    /** Quartz wants a provider to shut down. They are listed for the whole JVM, so the real connections stay out of it. */
    private static final class NoProvider implements ConnectionProvider {
        @Override
        public Connection getConnection() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void initialize() {}

        @Override
        public void shutdown() {}
    }
}

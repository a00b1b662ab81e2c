package dev.pannier.camel.cluster;

import dev.pannier.run.Failures;
import dev.pannier.run.StreamKey;
import dev.pannier.table.dialect.Product;
import dev.pannier.table.dialect.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobPersistenceException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.jdbcjobstore.InvalidConfigurationException;
import org.quartz.simpl.SimpleThreadPool;

/**
 * Gives each firing of a schedule to one of the nodes that share a state database. Every route has a Quartz scheduler of
 * its own, because a scheduler's jobs go to any of its nodes, and nodes need not all run the same routes.
 */
public final class Cluster implements AutoCloseable {
    /** How soon a node notices a firing that another has given up. */
    private static final long LOOK_MILLIS = 2000;

    private static final String JOB = "run";
    private static final int MOST_TRIES = 20;

    private final StoreConnections connections;

    /**
     * One route's schedule.
     *
     * @param description changes whenever {@code times} does
     * @param repeatable whether a run that a dead node may or may not have committed can safely be made again
     */
    public record Plan(String routeId, ScheduleBuilder<?> times, String description, boolean repeatable) {}

    /** The connections must end a transaction that a stalled node leaves open, or it would stop every node. */
    public Cluster(Supplier<Connection> opener, Product product) {
        connections = new StoreConnections(opener, product);
    }

    /** Calls {@code run} for the firings that fall to this node, until the result is closed. */
    public AutoCloseable follow(Plan plan, Runnable run) throws SchedulerException {
        Scheduler scheduler = newScheduler(new StreamKey(plan.routeId(), "", "").id());
        try {
            scheduler.setJobFactory((_, _) -> _ -> run.run());
            storeDespiteDeadlocks(plan, scheduler);
            scheduler.start();
        } catch (SchedulerException | RuntimeException e) {
            scheduler.shutdown();
            throw e;
        }
        return () -> scheduler.shutdown(true);
    }

    /** Another node that starts at the same moment may still be adding the indexes of Quartz's tables. */
    private static void storeDespiteDeadlocks(Plan plan, Scheduler scheduler) throws SchedulerException {
        for (int tries = 1; ; tries++) {
            try {
                store(plan, scheduler);
                return;
            } catch (JobPersistenceException e) {
                if (tries == MOST_TRIES
                        || Failures.find(e, SQLException.class)
                                .filter(SqlErrors::isTransient)
                                .isEmpty()) {
                    throw e;
                }
            }
        }
    }

    /** A node that joins leaves the next firing where it is, unless it brings another schedule. */
    private static void store(Plan plan, Scheduler scheduler) throws SchedulerException {
        JobDetail job = JobBuilder.newJob(OneAtATime.class)
                .withIdentity(JOB)
                .requestRecovery(plan.repeatable())
                .build();
        Trigger trigger = TriggerBuilder.newTrigger()
                .withIdentity(JOB)
                .withDescription(new StreamKey(plan.description(), "", "").id())
                .withSchedule(plan.times())
                .build();
        try {
            scheduler.scheduleJob(job, trigger);
        } catch (ObjectAlreadyExistsException _) {
            Trigger stored = scheduler.getTrigger(trigger.getKey());
            if (stored == null
                    || !trigger.getDescription().equals(stored.getDescription())
                    || scheduler.getJobDetail(job.getKey()).requestsRecovery() != plan.repeatable()) {
                scheduler.scheduleJob(job, Set.of(trigger), true);
            }
        }
    }

    /** A scheduler that is not started, and shares its jobs with those of the same name on other nodes. */
    private Scheduler newScheduler(String name) throws SchedulerException {
        SimpleThreadPool workers = new SimpleThreadPool(1, Thread.NORM_PRIORITY);
        workers.setMakeThreadsDaemons(true);
        // Quartz lists schedulers by name for the whole JVM, where two contexts may each be a node.
        SchedulerRepository repository = SchedulerRepository.getInstance();
        synchronized (repository) {
            try {
                DirectSchedulerFactory.getInstance()
                        .createScheduler(
                                name,
                                UUID.randomUUID().toString(),
                                workers,
                                new SharedJobStore(connections),
                                null,
                                0,
                                LOOK_MILLIS,
                                -1);
            } catch (InvalidConfigurationException e) {
                throw new SchedulerException(e);
            }
            Scheduler scheduler = repository.lookup(name);
            repository.remove(name);
            return scheduler;
        }
    }

    @Override
    public void close() {
        connections.close();
    }

    /** Stored as the job's class for its annotation alone; the job factory supplies what runs. */
    @DisallowConcurrentExecution
    public interface OneAtATime extends Job {}
}

package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.quartz.ScheduleBuilder;
import org.quartz.SimpleScheduleBuilder;

/** When a source runs. A firing that falls due during a run happens once that run has ended, and only once. */
public interface Schedule {
    /** Calls {@code fire} on this thread each time it is due, until {@code stopping} opens. */
    void follow(CamelContext context, String routeId, Runnable fire, CountDownLatch stopping) throws Exception;

    /** The same times for Quartz, which gives each to one of several nodes. */
    ScheduleBuilder<?> times();

    /** When the next run is due, given when the last one started. */
    Instant next(Optional<Instant> lastStart);

    static Schedule every(String text) {
        Duration period = Durations.parse("every", text);
        if (period.isZero()) {
            throw new ConfigurationException("every must be longer than zero");
        }
        return new Every(period, text);
    }

    static Schedule cron(String text, ZoneId zone) {
        return new CronSchedule(text, zone);
    }

    /** At the start, and then at a fixed rate. */
    record Every(Duration period, String text) implements Schedule {
        @Override
        public void follow(CamelContext context, String routeId, Runnable fire, CountDownLatch stopping)
                throws InterruptedException {
            long due;
            do {
                due = System.nanoTime() + period.toNanos();
                fire.run();
            } while (!stopping.await(due - System.nanoTime(), TimeUnit.NANOSECONDS));
        }

        @Override
        public ScheduleBuilder<?> times() {
            return SimpleScheduleBuilder.simpleSchedule()
                    .withIntervalInMilliseconds(period.toMillis())
                    .repeatForever()
                    .withMisfireHandlingInstructionNowWithExistingCount();
        }

        @Override
        public Instant next(Optional<Instant> lastStart) {
            return lastStart.map(start -> start.plus(period)).orElseGet(Instant::now);
        }

        @Override
        public String toString() {
            return "every " + text;
        }
    }
}

package dev.pannier.camel;

import dev.pannier.camel.cluster.Cluster;
import dev.pannier.run.Extent;
import dev.pannier.run.Feed;
import dev.pannier.run.Source;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** A {@code from:}. One thread makes all of a route's runs, so they never overlap. */
final class FeedConsumer extends DefaultConsumer {
    /** How long a stop waits for the run in progress, before and after interrupting it. */
    private static final Duration GRACE = Duration.ofSeconds(25);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);

    private final PannierEndpoint endpoint;
    private final Pannier pannier;
    private @Nullable Activity activity;

    FeedConsumer(PannierEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.pannier = Pannier.of(endpoint.getCamelContext());
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        activity = new Activity(endpoint.feed());
        activity.thread.start();
    }

    /** Waits for a route that runs once. */
    void awaitEnd() throws InterruptedException {
        Activity current = activity;
        if (current != null) {
            current.thread.join();
        }
    }

    @Override
    protected void doStop() throws Exception {
        if (activity != null) {
            activity.stop();
        }
        super.doStop();
    }

    /** The consumer from one start to the next stop. */
    private final class Activity {
        private final Feed feed;
        private final Thread thread =
                Thread.ofPlatform().daemon().name("pannier-" + getRouteId()).unstarted(this::run);
        private final CountDownLatch stopping = new CountDownLatch(1);

        Activity(Feed feed) {
            this.feed = feed;
        }

        private void run() {
            Optional<Schedule> schedule = endpoint.schedule();
            try (feed) {
                if (pannier.settings().once()) {
                    fire();
                } else if (feed instanceof Feed.Continuous continuous) {
                    untilStopped(() -> runAll(() -> continuous.follow(getRouteId()), Optional.empty()));
                } else if (schedule.isPresent() && pannier.state().isShared()) {
                    untilStopped(() -> followShared(schedule.get()));
                } else if (schedule.isPresent()) {
                    schedule.get().follow(endpoint.getCamelContext(), getRouteId(), this::fire, stopping);
                } else {
                    fire();
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } catch (Exception e) {
                reportFailure(e, Instant.now());
            }
        }

        private void untilStopped(Runnable work) throws InterruptedException {
            do {
                work.run();
            } while (!stopping.await(PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS));
        }

        /** Only an increment is safe to run again for a node that died, since a whole input may have been appended. */
        private void followShared(Schedule schedule) {
            Cluster.Plan plan = new Cluster.Plan(
                    getRouteId(), schedule.times(), schedule.toString(), feed.extent() == Extent.INCREMENT);
            try {
                QuartzTrigger.serve(job -> pannier.cluster().follow(plan, job), this::fire, stopping);
            } catch (Exception e) {
                reportFailure(e, Instant.now());
            }
        }

        private void fire() {
            Instant time = pannier.settings().runTime();
            runAll(() -> feed.fire(time), Optional.of(time));
        }

        /** The runs of one firing share its time; those of a continuous feed each have their own. */
        private void runAll(Callable<Feed.Firing> start, Optional<Instant> time) {
            try {
                Feed.Firing firing = start.call();
                for (Optional<Source> next = firing.next(); next.isPresent(); next = nextUnlessStopping(firing)) {
                    boolean succeeded = runOne(next.get(), time.orElseGet(Instant::now));
                    if (!succeeded && feed instanceof Feed.Continuous) {
                        return;
                    }
                }
            } catch (Exception | OutOfMemoryError e) {
                reportFailure(e, time.orElseGet(Instant::now));
            }
        }

        private Optional<Source> nextUnlessStopping(Feed.Firing firing) throws IOException {
            return stopping.getCount() == 0 ? Optional.empty() : firing.next();
        }

        private boolean runOne(Source source, Instant time) {
            Exchange exchange = endpoint.createExchange();
            RunScope scope = begin(exchange, time);
            exchange.getMessage().setBody(scope.rowsOf(source, endpoint.rejectPolicy()));
            return process(exchange, scope);
        }

        private boolean process(Exchange exchange, RunScope scope) {
            try {
                getProcessor().process(exchange);
            } catch (Exception | OutOfMemoryError e) {
                exchange.setException(e);
            }
            return scope.end(RunTracker.failureOf(exchange));
        }

        /** A failure before there are rows goes through the route's error handlers too, so that its alerts fire. */
        private void reportFailure(Throwable failure, Instant time) {
            Exchange exchange = endpoint.createExchange();
            RunScope scope = begin(exchange, time);
            exchange.setException(failure);
            scope.stepEnded(feed, exchange);
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
            process(exchange, scope);
        }

        private RunScope begin(Exchange exchange, Instant time) {
            exchange.getExchangeExtension().setFromRouteId(getRouteId());
            return RunScope.begin(pannier, pannier.planner().plan(getRouteId()), exchange, time);
        }

        void stop() throws InterruptedException {
            stopping.countDown();
            if (feed instanceof Feed.Continuous continuous) {
                continuous.stop();
            }
            if (!Thread.currentThread().equals(thread)) {
                thread.join(GRACE.toMillis());
                thread.interrupt();
                thread.join(GRACE.toMillis());
            }
        }
    }
}

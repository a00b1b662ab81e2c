package dev.pannier.camel;

import dev.pannier.run.StreamKey;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.support.service.ServiceHelper;

/** Fires a route through camel-quartz. */
final class QuartzTrigger {
    private static final long CHECK_MILLIS = 200;

    private QuartzTrigger() {}

    /**
     * Calls {@code fire} on this thread at each firing until {@code stopping} opens. Quartz's job lasts as long as the run,
     * and is stateful, so Quartz starts no other meanwhile.
     *
     * @param options options of the {@code quartz:} endpoint
     */
    static void follow(
            CamelContext context, String routeId, Map<String, Object> options, Runnable fire, CountDownLatch stopping)
            throws Exception {
        Map<String, Object> all = new HashMap<>(options);
        all.put("stateful", true);
        Endpoint endpoint = context.getEndpoint("quartz:pannier/" + new StreamKey(routeId, "", "").id(), all);
        serve(
                job -> {
                    Consumer consumer = endpoint.createConsumer(_ -> job.run());
                    ServiceHelper.startService(endpoint, consumer);
                    return () -> ServiceHelper.stopService(consumer);
                },
                fire,
                stopping);
    }

    /** Has Quartz call a job at each firing, until the result is closed. */
    @FunctionalInterface
    interface Subscription {
        AutoCloseable start(Runnable job) throws Exception;
    }

    /** As {@link #follow}, for any scheduler. */
    static void serve(Subscription subscription, Runnable fire, CountDownLatch stopping) throws Exception {
        SynchronousQueue<CompletableFuture<Boolean>> firings = new SynchronousQueue<>();
        CountDownLatch left = new CountDownLatch(1);
        AutoCloseable subscribed = subscription.start(() -> handOver(firings, left));
        try {
            while (stopping.getCount() > 0) {
                CompletableFuture<Boolean> firing = firings.poll(CHECK_MILLIS, TimeUnit.MILLISECONDS);
                if (firing != null) {
                    try {
                        fire.run();
                    } finally {
                        firing.complete(true);
                    }
                }
            }
        } finally {
            left.countDown();
            subscribed.close();
        }
    }

    private static void handOver(SynchronousQueue<CompletableFuture<Boolean>> firings, CountDownLatch left) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        try {
            while (left.getCount() > 0) {
                if (firings.offer(ended, CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                    ended.join();
                    return;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}

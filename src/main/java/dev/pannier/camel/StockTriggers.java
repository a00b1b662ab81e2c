package dev.pannier.camel;

import dev.pannier.run.Extent;
import dev.pannier.run.Secrets;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import org.apache.camel.Endpoint;

/** What Pannier needs to know about the stock consumers that can start a route. */
final class StockTriggers {
    /** A consumer with no notion of a firing, such as {@code kafka:}, has had its one run after this much silence. */
    static final Duration QUIET = Duration.ofSeconds(10);

    private static final String STAND_IN = "schedule-run-once-";
    private static final Set<String> CLOCKS = Set.of("timer", "quartz", "cron", "scheduler");
    private static final Set<String> CALLED = Set.of("direct", "seda", "kamelet", "stub");

    private StockTriggers() {}

    static String scheme(Endpoint endpoint) {
        return endpoint.getEndpointUri().replaceFirst("(?s):.*", "");
    }

    static String describe(Endpoint endpoint) {
        return Secrets.hide(endpoint.getEndpointBaseUri().replaceFirst("://", ":"));
    }

    /** True for a route that runs only when another one calls it. */
    static boolean isCalled(Endpoint endpoint) {
        return CALLED.contains(scheme(endpoint));
    }

    static boolean isClock(String uri) {
        return CLOCKS.contains(uri.replaceFirst("(?s):.*", ""));
    }

    /** A timer that stands in for this clock when every route is to run once. */
    static String firingNow(String clockUri, int number) {
        boolean oneOff = clockUri.matches("(?s)timer:.*[?&]repeatCount=1(&.*)?");
        return "timer:" + (oneOff ? "once-" : STAND_IN) + number + "?delay=0&repeatCount=1";
    }

    /** True for a timer that was written to fire one time, and so is no schedule. */
    static boolean isOneOff(Endpoint endpoint) {
        return firesOnce(endpoint) && !endpoint.getEndpointUri().startsWith("timer://" + STAND_IN);
    }

    static boolean firesOnce(Endpoint endpoint) {
        return scheme(endpoint).equals("timer") && hasOption(endpoint, "repeatCount=1");
    }

    /** A folder may hold one file today and two tomorrow, so only a consumer of one named file has the whole input. */
    static Extent extentOf(Endpoint endpoint) {
        boolean whole = CLOCKS.contains(scheme(endpoint))
                || scheme(endpoint).equals("direct")
                || hasOption(endpoint, "fileName=[^&]+");
        return whole ? Extent.WHOLE : Extent.PIECE;
    }

    /** True if merely consuming moves, deletes and commits nothing. */
    static boolean changesNothing(Endpoint endpoint) {
        return CLOCKS.contains(scheme(endpoint)) || isCalled(endpoint) || hasOption(endpoint, "noop=true");
    }

    static boolean isQuery(Endpoint endpoint) {
        return URLDecoder.decode(endpoint.getEndpointUri(), StandardCharsets.UTF_8)
                .matches("(?is)sql:(//)?\\s*select\\b.*");
    }

    private static boolean hasOption(Endpoint endpoint, String option) {
        return endpoint.getEndpointUri().matches("(?s).*[?&]" + option + "(&.*)?");
    }
}

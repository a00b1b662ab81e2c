package dev.pannier.cli;

import dev.pannier.run.Count;
import dev.pannier.run.Run;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Tally;
import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Shows how far long loads have got: as a bar on a terminal, and elsewhere as a log line now and then. */
final class Progress implements RunListener {
    private static final Duration BAR_AFTER = Duration.ofMillis(500);
    private static final Duration LINE_EVERY = Duration.ofSeconds(10);
    private static final int BAR_WIDTH = 20;

    private final Map<String, Watched> loads = new ConcurrentHashMap<>();

    private record Watched(String route, Tally tally, long startNanos) {
        Duration elapsed() {
            return Duration.ofNanos(System.nanoTime() - startNanos);
        }
    }

    private Progress() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    static Progress start() {
        Progress progress = new Progress();
        boolean bar = Logging.hasStatusLine();
        long period = bar ? 200 : LINE_EVERY.toMillis();
        Executors.newSingleThreadScheduledExecutor(
                        Thread.ofPlatform().daemon().name("pannier-progress").factory())
                .scheduleAtFixedRate(
                        bar ? progress::drawBar : progress::logLines, period, period, TimeUnit.MILLISECONDS);
        return progress;
    }

    @Override
    public void loading(Run run, String sink, Tally tally) {
        loads.put(run.id(), new Watched(run.routeId(), tally, System.nanoTime()));
    }

    @Override
    public synchronized void ended(RunReport report) {
        loads.remove(report.run().id());
        Logging.showStatus("");
    }

    private synchronized void drawBar() {
        loads.values().stream()
                .filter(load -> load.elapsed().compareTo(BAR_AFTER) > 0)
                .max(Comparator.comparing(Watched::elapsed))
                .ifPresent(load -> Logging.showStatus(
                        load.route() + " " + bar(load.tally()) + describe(load.tally(), load.elapsed())));
    }

    private void logLines() {
        loads.values().stream()
                .filter(load -> load.elapsed().compareTo(LINE_EVERY.dividedBy(2)) > 0)
                .forEach(load -> LoggerFactory.getLogger("pannier")
                        .info("{}: {}", load.route(), describe(load.tally(), load.elapsed())));
    }

    private static String bar(Tally tally) {
        int filled = (int) (fraction(tally) * BAR_WIDTH);
        return tally.get(Count.BYTES_EXPECTED) == 0
                ? ""
                : "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] ";
    }

    static String describe(Tally tally, Duration elapsed) {
        long rows = tally.get(Count.READ);
        double seconds = elapsed.toNanos() / 1e9;
        String pace = String.format(Locale.ROOT, "%,d rows, %,d rows/s", rows, Math.round(rows / seconds));
        double done = fraction(tally);
        if (done == 0) {
            return pace;
        }
        long left = Math.round(seconds / done - seconds);
        return done == 1
                ? pace + ", finishing"
                : String.format(Locale.ROOT, "%d%% %s, %d:%02d left", (int) (done * 100), pace, left / 60, left % 60);
    }

    /** 0 where the source does not know its size. */
    private static double fraction(Tally tally) {
        long expected = tally.get(Count.BYTES_EXPECTED);
        return expected == 0 ? 0 : Math.min(1, (double) tally.get(Count.BYTES_READ) / expected);
    }
}

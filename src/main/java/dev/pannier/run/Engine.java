package dev.pannier.run;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** What the runs of one process share. */
public final class Engine {
    private final StateStore state;
    private final Path folder;
    private final List<RunListener> listeners = new CopyOnWriteArrayList<>();
    private final Set<String> liveAttempts = ConcurrentHashMap.newKeySet();
    private final Map<String, Semaphore> turns = new ConcurrentHashMap<>();
    private final SecureRandom random = new SecureRandom();

    /** Reject files go under {@code folder}. */
    public Engine(StateStore state, Path folder) {
        this.state = state;
        this.folder = folder;
    }

    public void addListener(RunListener listener) {
        listeners.add(listener);
    }

    /** Describes a run that is about to start. Ids sort by when they were made. */
    public Run newRun(String routeId, Instant time, Map<String, String> variables, boolean dryRun) {
        byte[] noise = new byte[5];
        random.nextBytes(noise);
        String id = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX)
                + HexFormat.of().formatHex(noise);
        return new Run(id, routeId, time, variables, dryRun);
    }

    /** Starts a run, which the caller must {@link ActiveRun#end}. */
    public ActiveRun start(Run run, String source, ActiveRun.Readers readers) {
        tell(listener -> listener.started(run, source));
        return new ActiveRun(this, run, source, readers);
    }

    /** Takes the route's lock, first waiting for any run of the route in this process. */
    StateStore.Lock lock(String routeId) {
        Semaphore turn = turns.computeIfAbsent(routeId, _ -> new Semaphore(1, true));
        turn.acquireUninterruptibly();
        try {
            StateStore.Lock lock = state.lock(routeId);
            return () -> {
                try {
                    lock.close();
                } finally {
                    turn.release();
                }
            };
        } catch (RuntimeException e) {
            turn.release();
            throw e;
        }
    }

    StateStore state() {
        return state;
    }

    /** Attempts in progress in this process, which recovery must leave alone. */
    Set<String> liveAttempts() {
        return liveAttempts;
    }

    Path rejectFile(Run run, String attemptId) {
        return folder.resolve("rejects")
                .resolve(run.routeId().replaceAll("[^\\p{L}\\p{N}_-]", "_") + "-" + attemptId + ".jsonl");
    }

    void tell(Consumer<RunListener> news) {
        listeners.forEach(news);
    }
}

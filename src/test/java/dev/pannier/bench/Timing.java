package dev.pannier.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** How long a run took, and its process's peak resident memory; 0 where the system does not tell. */
record Timing(double seconds, long peakMegabytes) {
    /** Times a process from its start to its exit, which must be a success. */
    static Timing of(ProcessBuilder command) throws IOException, InterruptedException {
        Path log = command.directory().toPath().resolve("last-run.log");
        command.redirectErrorStream(true).redirectOutput(log.toFile());
        long start = System.nanoTime();
        Process process = command.start();
        long peak = 0;
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, peakMegabytes(process));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new IllegalStateException(command.command().get(0) + " failed: " + Files.readString(log));
        }
        return new Timing(seconds, peak);
    }

    /** Times a process that does not end by itself, from when its work is seen to have begun until it is done. */
    static Timing between(ProcessBuilder command, Callable<Boolean> begun, Callable<Boolean> done) throws Exception {
        Path log = command.directory().toPath().resolve("last-run.log");
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            long start = waitUntil(begun, process, log);
            return new Timing((waitUntil(done, process, log) - start) / 1e9, peakMegabytes(process));
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private static long waitUntil(Callable<Boolean> condition, Process process, Path log) throws Exception {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
        while (!condition.call()) {
            if (process.waitFor(50, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("a peer did not do its work: " + Files.readString(log));
            }
        }
        return System.nanoTime();
    }

    private static long peakMegabytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                    .sum();
        } catch (IOException gone) {
            return 0;
        }
    }

    Timing faster(Timing other) {
        return seconds <= other.seconds ? this : other;
    }
}

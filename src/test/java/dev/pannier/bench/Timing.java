package dev.pannier.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

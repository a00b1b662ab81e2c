package dev.pannier.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs Pannier and its peers as whole processes, in turn, checks that their results agree, and prints ratios. */
@Command(name = "benchmark", mixinStandardHelpOptions = true)
public final class Benchmark implements Callable<Integer> {
    private static final List<Jobs> JOBS = List.of(
            new FileJobs(),
            new FormatJobs(),
            new ShapeJobs(),
            new TableJobs(),
            new MariaDbJobs(),
            new SqliteJobs(),
            new PollingJobs(),
            new KafkaJobs(),
            new StepJobs(),
            new EmbulkJobs());

    @Option(names = "--rows", description = "Rows of input (default: 2000000).")
    private int rows = 2_000_000;

    @Option(names = "--runs", description = "Timed runs of each contender; the best counts (default: 3).")
    private int runs = 3;

    @Option(names = "--only", description = "Time only Pannier and the contenders whose name holds this pattern.")
    private String only = "";

    @Option(names = "--way", description = "How to start Pannier: launcher (default), jar, or camel for the Camel CLI.")
    private Way way = Way.LAUNCHER;

    @Option(names = "--list", description = "Print the jobs' names.")
    private boolean list;

    @Parameters(paramLabel = "JOB", description = "The jobs to run, by the start of their name (default: all).")
    private List<String> chosen = new ArrayList<>();

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        try (Bench bench = new Bench(Path.of("target", "benchmark").toAbsolutePath(), rows, way)) {
            if (!list) {
                System.out.println("| Job | Contender | Seconds | Peak MB | Time against Pannier's |");
                System.out.println("|---|---|--:|--:|--:|");
            }
            for (Jobs jobs : JOBS) {
                for (Job job : jobs.jobs(bench)) {
                    if (list) {
                        System.out.println(job.name());
                    } else if (chosen.isEmpty() || chosen.stream().anyMatch(job.name()::startsWith)) {
                        print(job, measure(job));
                    }
                }
            }
        }
        return 0;
    }

    /** Contenders take turns, so that a drift in the machine's speed reaches them all. */
    private Map<String, Timing> measure(Job job) throws Exception {
        List<Contender> contenders = job.contenders().call().stream()
                .filter(contender -> contender.name().startsWith("Pannier")
                        || Pattern.compile(only).matcher(contender.name()).find())
                .toList();
        Map<String, Timing> best = new LinkedHashMap<>();
        Map<String, String> results = new LinkedHashMap<>();
        for (int run = 0; run < runs; run++) {
            for (Contender contender : contenders) {
                contender.prepare().run();
                Timing timing = contender.work().call();
                best.merge(contender.name(), timing, Timing::faster);
                results.put(contender.name(), contender.result().call());
            }
            if (results.values().stream().distinct().count() > 1) {
                throw new IllegalStateException(job.name() + ": the results differ: " + results);
            }
        }
        return best;
    }

    private static void print(Job job, Map<String, Timing> timings) {
        double reference = timings.values().iterator().next().seconds();
        timings.forEach((name, timing) -> System.out.printf(
                Locale.ROOT,
                "| %s | %s | %.2f | %s | %.2f |%n",
                job.name(),
                name,
                timing.seconds(),
                timing.peakMegabytes() == 0 ? "" : timing.peakMegabytes(),
                timing.seconds() / reference));
    }
}

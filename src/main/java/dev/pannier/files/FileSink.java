package dev.pannier.files;

import dev.pannier.format.FileWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.Repeat;
import dev.pannier.run.Run;
import dev.pannier.run.Sink;
import dev.pannier.run.Staged;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Writes a run's rows to the files that a path template names, and publishes them only when all are staged. */
public final class FileSink implements Sink {
    private final Store store;
    private final PathTemplate template;
    private final FileWriter format;
    private final Options options;

    /**
     * How files are written.
     *
     * @param rollRows the most rows in one part, or 0 for no limit
     * @param rollBytes the size at which a part ends, or 0 for no limit
     * @param doneFile the name of an empty file to write after all the others
     */
    public record Options(IfExists ifExists, long rollRows, long rollBytes, Optional<String> doneFile) {
        boolean rolls() {
            return rollRows > 0 || rollBytes > 0;
        }
    }

    public FileSink(Store store, String path, ZoneId zone, FileWriter format, Options options) {
        Locations.check(path);
        this.store = store;
        this.template = PathTemplate.parse(Locations.tidy(path), zone);
        this.format = format;
        this.options = options;
        if (path.endsWith("/") || path.contains("*") || path.matches("s3://[^/]*")) {
            throw new ConfigurationException(path + " does not name a file to write; end it with a name such as"
                    + " orders.csv, or with {part}.csv for several files");
        } else if (options.ifExists() == IfExists.APPEND && (Locations.isS3(path) || template.hasPart())) {
            throw new ConfigurationException("ifExists=append needs a file on disk, without {part}");
        } else if (options.rolls() && !template.hasPart()) {
            throw new ConfigurationException("rolling makes several files, so " + path + " needs {part} in it");
        } else if (options.doneFile().filter(name -> !name.matches("[^/{}]+")).isPresent()) {
            throw new ConfigurationException("a sink's doneFile is a plain name, such as _SUCCESS");
        }
        format.check(path);
    }

    @Override
    public String describe(Run run) {
        boolean lacksTable =
                template.toString().contains("{table}") && !run.variables().containsKey("table");
        return lacksTable ? template.toString() : bound(run).outline();
    }

    @Override
    public String identity(Run run) {
        return "files:" + template.toString().replace("{table}", run.variables().getOrDefault("table", ""));
    }

    @Override
    public Repeat repeat() {
        return options.ifExists() == IfExists.APPEND ? Repeat.DUPLICATES : Repeat.HARMLESS;
    }

    @Override
    public boolean overwrites() {
        return true;
    }

    /** Each increment gets files of its own, so rows that come again in a later one are there twice. */
    @Override
    public Repeat repeat(Extent extent) {
        return extent == Extent.INCREMENT ? Repeat.DUPLICATES : repeat();
    }

    @Override
    public void check(Run run, Optional<Schema> columns) throws IOException {
        Map<String, String> variables = new HashMap<>(run.variables());
        variables.putIfAbsent("table", "table");
        PathTemplate paths = template.bind(run.time(), variables);
        if (columns.isPresent()) {
            RowPaths.of(paths, columns.get(), Rejects.NONE_ALLOWED);
            format.open(paths.outline(), columns.get(), OutputStream.nullOutputStream(), Rejects.NONE_ALLOWED);
        }
        store.checkWritable(paths.folder());
    }

    @Override
    public Batches asWritten(Batches input, Load load) {
        return input.withDeletesAsColumn();
    }

    @Override
    public Staged stage(Batches input, Load load, Consumer<String> leftovers) throws IOException {
        refuseToEraseEarlierRuns(load.extent());
        Batches rows = asWritten(input, load);
        PathTemplate paths = bound(load.run());
        Queue<String> staging = new ConcurrentLinkedQueue<>();
        Consumer<String> note = leftover -> {
            staging.add(leftover);
            leftovers.accept(leftover);
        };
        try {
            List<Output.Written> files;
            try (Output output = new Output(store, paths, format, rows.schema(), options, load, note)) {
                write(rows, paths, output, load);
                files = output.finish();
            }
            Intent intent = new Planner(store, paths, options, load).plan(files, List.copyOf(staging));
            return new Staged.Publication() {
                @Override
                public String intent() {
                    return intent.encode();
                }

                @Override
                public void abort() throws IOException {
                    discard(List.copyOf(staging));
                }
            };
        } catch (IOException | RuntimeException | Error e) {
            try {
                discard(List.copyOf(staging));
            } catch (IOException | RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    private void refuseToEraseEarlierRuns(Extent extent) {
        boolean ownNames = template.hasPart() || (template.hasRunTime() && extent == Extent.INCREMENT);
        if (options.ifExists() == IfExists.REPLACE && extent != Extent.WHOLE && !ownNames) {
            throw new ConfigurationException("the source delivers its rows a few at a time, so with ifExists=replace"
                    + " each lot would erase the one before from " + template + ". Put {part} in the path");
        }
    }

    private void write(Batches rows, PathTemplate paths, Output output, Load load) throws IOException {
        if (!paths.rowFields().isEmpty()) {
            try (Partitions partitions =
                    new Partitions(RowPaths.of(paths, rows.schema(), load.rejects()), rows.schema(), output)) {
                rows.drain(partitions);
                partitions.writeSpilled();
            }
            return;
        }
        String series = paths.series(List.of());
        Series.WhenEmpty whenEmpty = load.extent() == Extent.WHOLE ? Series.WhenEmpty.WRITE : Series.WhenEmpty.SKIP;
        if (paths.hasPart() && !options.rolls() && rows.splitCount() > 1) {
            rows.drainSplits(split -> output.series(series, split, whenEmpty));
        } else {
            rows.drain(output.series(series, 0, whenEmpty));
        }
    }

    /** Tells the locations that this sink could have written, in any run. */
    Predicate<String> outputs() {
        return Pattern.compile(template.regex(), Pattern.DOTALL).asMatchPredicate();
    }

    private PathTemplate bound(Run run) {
        return template.bind(run.time(), run.variables());
    }

    @Override
    public void publish(String intent) throws IOException {
        Intent.decode(intent).carryOut(store);
    }

    @Override
    public void discard(List<String> leftovers) throws IOException {
        Tasks.forEach(leftovers, store::discard);
    }
}

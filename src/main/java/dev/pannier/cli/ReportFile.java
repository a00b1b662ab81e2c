package dev.pannier.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Count;
import dev.pannier.run.Failures;
import dev.pannier.run.LoadReport;
import dev.pannier.run.RunListener;
import dev.pannier.run.RunReport;
import dev.pannier.run.Secrets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Keeps {@code --report}'s file up to date: a JSON array with an object for each run. */
final class ReportFile implements RunListener {
    /** A scheduled route runs for ever; its older runs are in the history. */
    private static final int RUNS_KEPT = 1000;

    private final Path file;
    private final Deque<RunReport> runs = new ArrayDeque<>();

    private ReportFile(Path file) {
        this.file = file;
    }

    /** Writes an empty report now, so that a bad path is found before anything runs and no stale report is left. */
    static ReportFile create(Path file) {
        ReportFile report = new ReportFile(file);
        try {
            report.write();
        } catch (IOException e) {
            throw new ConfigurationException("the report cannot be written: " + Failures.describe(e), e);
        }
        return report;
    }

    @Override
    public synchronized void ended(RunReport report) {
        if (runs.size() == RUNS_KEPT) {
            runs.removeFirst();
        }
        runs.addLast(report);
        try {
            write();
        } catch (IOException e) {
            LoggerFactory.getLogger(ReportFile.class).warn("the report cannot be written: {}", Failures.describe(e));
        }
    }

    private void write() throws IOException {
        try (OutputStream out = Files.newOutputStream(file);
                JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter()) {
            json.writeStartArray();
            for (RunReport run : runs) {
                write(run, json);
            }
            json.writeEndArray();
            json.writeRaw('\n');
        }
    }

    private static void write(RunReport run, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("route", run.run().routeId());
        json.writeStringField("run", run.run().id());
        json.writeStringField("outcome", run.outcome().name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("dryRun", run.run().dryRun());
        json.writeStringField("time", run.run().time().toString());
        json.writeStringField("started", run.startedAt().toString());
        json.writeNumberField("seconds", run.duration().toMillis() / 1000.0);
        json.writeStringField("source", Secrets.hide(run.source()));
        json.writeStringField("error", run.error().orElse(null));
        Map<Count, Long> totals = new EnumMap<>(Count.class);
        run.loads().forEach(load -> load.counts().forEach((count, value) -> totals.merge(count, value, Long::sum)));
        write(totals, json);
        json.writeArrayFieldStart("sinks");
        for (LoadReport load : run.loads()) {
            json.writeStartObject();
            json.writeStringField("sink", Secrets.hide(load.sink()));
            json.writeStringField("outcome", load.outcome().name().toLowerCase(Locale.ROOT));
            write(load.counts(), json);
            write("outputs", load.outputs(), json);
            write("notes", load.notes(), json);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void write(Map<Count, Long> counts, JsonGenerator json) throws IOException {
        for (Map.Entry<Count, Long> count : counts.entrySet()) {
            json.writeNumberField(count.getKey().label(), count.getValue());
        }
    }

    private static void write(String name, List<String> texts, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart(name);
        for (String text : texts) {
            json.writeString(Secrets.hide(text));
        }
        json.writeEndArray();
    }
}

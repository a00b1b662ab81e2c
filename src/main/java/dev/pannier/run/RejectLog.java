package dev.pannier.run;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Place;
import dev.pannier.rows.Rejects;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One load's bad rows, as JSON Lines. They are on disk before the commit, and reach the user's own reject file only after
 * it, so that failed tries add nothing there.
 */
final class RejectLog implements Rejects {
    private final RejectPolicy policy;
    private final Run run;
    private final Tally tally;
    private final Path file;
    private @Nullable JsonGenerator json;
    private @Nullable BadRow first;
    private @Nullable Place firstBlank;
    private long blanks;

    RejectLog(RejectPolicy policy, Run run, Tally tally, Path file) {
        this.policy = policy;
        this.run = run;
        this.tally = tally;
        this.file = file;
    }

    @Override
    public synchronized void reject(BadRow row) {
        tally.add(Count.REJECTED, 1);
        if (policy.allowsNone()) {
            String message = row.describe();
            throw new PannierException(
                    message + (message.endsWith("?") || message.endsWith(".") ? "" : ".") + " " + policy.advice());
        }
        if (first == null) {
            first = row;
        }
        if (!run.dryRun()) {
            write(row);
        }
        if (!policy.allowsSoFar(tally.get(Count.REJECTED))) {
            throw tooMany(first);
        }
    }

    @Override
    public synchronized void passOver(Place blankRow) {
        if (blanks++ == 0) {
            firstBlank = blankRow;
        }
    }

    /** Judges the total once everything has been read. */
    synchronized void finish() throws IOException {
        close();
        if (firstBlank != null) {
            tally.note(blanks + (blanks == 1 ? " blank row skipped (" : " blank rows skipped (from ") + firstBlank
                    + "; keepBlankRows=true reads such a row as NULLs)");
        }
        if (first != null && !policy.allowsInAll(tally.get(Count.REJECTED), tally.get(Count.READ))) {
            throw tooMany(first);
        }
    }

    /** Tells where the rejects of a committed load are, having moved them to the user's file if there is one. */
    synchronized void deliver() throws IOException {
        if (first == null || run.dryRun()) {
            return;
        }
        Optional<Path> chosen = policy.file(run);
        if (chosen.isPresent()) {
            try (OutputStream out =
                    Files.newOutputStream(PrivateFiles.createFile(chosen.get()), StandardOpenOption.APPEND)) {
                Files.copy(file, out);
            }
            Files.delete(file);
        }
        tally.note("rejects in " + chosen.orElse(file));
    }

    synchronized void close() throws IOException {
        if (json != null) {
            json.close();
        }
    }

    private PannierException tooMany(BadRow example) {
        return new PannierException("more bad rows than " + policy + " allows"
                + (run.dryRun() ? "" : " (listed in " + file + ")") + "; one is " + example.describe());
    }

    private void write(BadRow row) {
        try {
            if (json == null) {
                json = new JsonFactory()
                        .setRootValueSeparator("")
                        .createGenerator(Files.newOutputStream(PrivateFiles.createFile(file)));
            }
            json.writeStartObject();
            json.writeStringField("run", run.id());
            boolean inFile = row.place().unit().equals("line");
            json.writeStringField(inFile ? "file" : "source", row.place().source());
            json.writeNumberField(row.place().unit(), row.place().number());
            json.writeStringField("column", row.column());
            json.writeStringField("value", row.value());
            json.writeStringField("reason", row.reason());
            json.writeStringField("raw", row.rawText());
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

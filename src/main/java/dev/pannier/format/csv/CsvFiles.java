package dev.pannier.format.csv;

import dev.pannier.format.FileFormat;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.TextInput;
import dev.pannier.format.grid.Grid;
import dev.pannier.format.grid.HeaderSearch;
import dev.pannier.format.grid.Sample;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens CSV files, working out each one's delimiter from its first lines unless the options state it. */
public final class CsvFiles implements Grid.Opener {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final String EXCEL_HINT = "sep=";

    /** More than the records of a sample, since a record may have several lines. */
    private static final int SAMPLED_LINES = 4 * Sample.RECORDS;

    private final ReadOptions options;

    /** The first records as one delimiter cuts them, and how well that fits: first by names, then by shape. */
    private record Candidate(String delimiter, Sample sample, long fit) {}

    public CsvFiles(ReadOptions options) {
        this.options = options;
    }

    @Override
    public Grid open(Input content, @Nullable Schema expected) throws IOException {
        FileFormat format = options.packing().formatOf(content.name());
        if (format != FileFormat.CSV && format != FileFormat.TSV) {
            throw new PannierException(
                    content.name() + " is " + format + " among CSV files; read one format at a time");
        }
        TextInput text = new TextInput(content, options.charset());
        try {
            text.skipLines(options.grid().skipLines());
            String hinted = options.grid().strict() ? null : readHint(text);
            String stated = options.csv().delimiter() != null ? options.csv().delimiter() : hinted;
            if (stated == null && (format == FileFormat.TSV || options.grid().strict())) {
                stated = format == FileFormat.TSV ? "\t" : ",";
            }
            Candidate best = choose(content.name(), text, stated == null ? DELIMITERS : List.of(stated), expected);
            return new CsvGrid(content, options, text, best.delimiter(), best.sample());
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    /** The delimiter of a first line such as {@code sep=;}, which is then skipped. */
    private static @Nullable String readHint(TextInput text) throws IOException {
        String first = text.peek(1).replace("\"", "").replace("\r", "").replace("\n", "");
        if (first.length() != EXCEL_HINT.length() + 1
                || !first.regionMatches(true, 0, EXCEL_HINT, 0, EXCEL_HINT.length())) {
            return null;
        }
        text.skipLines(1);
        return first.substring(EXCEL_HINT.length());
    }

    private Candidate choose(String file, TextInput text, List<String> delimiters, @Nullable Schema expected)
            throws IOException {
        String head = text.peek(SAMPLED_LINES);
        List<Candidate> candidates = new ArrayList<>();
        for (String delimiter : delimiters) {
            if (candidates.isEmpty() || head.contains(delimiter)) {
                Sample sample = sample(file, text, head, delimiter);
                candidates.add(new Candidate(delimiter, sample, fit(sample, expected)));
            }
        }
        Candidate best = candidates.getFirst();
        Candidate rival = null;
        for (Candidate other : candidates.subList(1, candidates.size())) {
            if (other.fit() > best.fit() && other.sample().regularity() > 0) {
                best = other;
                rival = null;
            } else if (other.fit() == best.fit() && other.sample().regularity() > 0) {
                rival = other;
            }
        }
        if (rival != null) {
            throw new PannierException(file + " could be separated by " + show(best.delimiter()) + " or by "
                    + show(rival.delimiter()) + "; set delimiter");
        }
        return best;
    }

    private long fit(Sample sample, @Nullable Schema expected) {
        long known = 0;
        if (expected != null) {
            known = options.grid().header()
                    ? HeaderSearch.namesFound(sample, expected)
                    : sample.usualWidth() == expected.size() ? 1 : 0;
        }
        return known * 4 * Sample.RECORDS + sample.regularity();
    }

    private Sample sample(String file, TextInput text, String head, String delimiter) throws IOException {
        Sample sample = new Sample();
        DialectTokenizer records =
                new DialectTokenizer(file, new StringReader(head), text.line(), options.csv(), delimiter);
        try {
            while (!sample.isFull() && records.read(sample)) {
                sample.extendLast(records.line());
            }
            if (!sample.isFull() && !text.endsWithin(head)) {
                sample.dropLast();
            }
        } catch (DialectTokenizer.SyntaxException e) {
            // The sample may merely end inside a long field, so this counts only if it leaves nothing to go by.
            sample.endsAt(e);
        }
        return sample;
    }

    private static String show(String delimiter) {
        return delimiter.equals("\t") ? "tabs" : "\"" + delimiter + "\"";
    }
}

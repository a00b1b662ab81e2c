package dev.pannier.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.rows.BadRow;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import dev.pannier.rows.text.ColumnsOption;
import dev.pannier.testing.TestRows;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Reads and writes files in memory under one set of options. */
final class TestFiles {
    private final FormatOptions options = new FormatOptions();
    private final List<BadRow> rejected = Collections.synchronizedList(new ArrayList<>());
    private Rejects rejects = Rejects.NONE_ALLOWED;

    /** A file that arrives as over a slow network: in small pieces, with never a byte available. */
    record Memory(String name, byte[] bytes) implements Input {
        @Override
        public InputStream open() {
            return new ByteArrayInputStream(bytes) {
                @Override
                public synchronized int read(byte[] into, int from, int count) {
                    return super.read(into, from, Math.min(count, bytes.length < 1000 ? 3 : 5003));
                }

                @Override
                public synchronized int available() {
                    return 0;
                }
            };
        }
    }

    static TestFiles untyped() {
        return new TestFiles();
    }

    static TestFiles columns(String columns) {
        return new TestFiles().with(options -> options.setColumns(columns));
    }

    static Memory file(String name, String text) {
        return new Memory(name, text.getBytes(UTF_8));
    }

    static Memory zip(String name, Map<String, String> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return new Memory(name, bytes.toByteArray());
    }

    TestFiles with(Consumer<FormatOptions> change) {
        change.accept(options);
        return this;
    }

    TestFiles keepingRejects() {
        rejects = rejected::add;
        return this;
    }

    List<BadRow> rejected() {
        return rejected;
    }

    Batches open(Input... files) {
        try {
            return options.reader(ZoneOffset.UTC).read(List.of(files), rejects);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<List<Object>> read(Input... files) {
        return TestRows.rows(open(files));
    }

    List<List<Object>> csv(String text) {
        return read(file("in.csv", text));
    }

    Memory write(String name, Batches rows) {
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            rows.drain(options.writer(ZoneOffset.UTC).open(name, rows.schema(), out, rejects));
            return new Memory(name, out.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String text(String name, Batches rows) {
        return new String(write(name, rows).bytes(), UTF_8);
    }

    @SafeVarargs
    static Batches rows(String columns, List<Object>... rows) {
        Schema schema = ColumnsOption.parse(columns);
        return TestRows.batches(schema, List.of(rows));
    }
}

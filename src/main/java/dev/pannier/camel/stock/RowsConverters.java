package dev.pannier.camel.stock;

import dev.pannier.camel.files.FormatOptions;
import dev.pannier.format.json.JsonRowWriter;
import dev.pannier.rows.Batches;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Row;
import dev.pannier.run.Rows;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.support.SimpleTypeConverter;

/** What rows become for a stock endpoint that wants bytes: all of them a CSV file, and one of them a JSON object. */
public final class RowsConverters {
    private RowsConverters() {}

    public static void register(CamelContext context) {
        TypeConverterRegistry registry = context.getTypeConverterRegistry();
        registry.addTypeConverter(
                InputStream.class, Rows.class, new SimpleTypeConverter(false, (_, _, rows) -> csv((Rows) rows)));
        registry.addTypeConverter(
                String.class,
                Row.class,
                new SimpleTypeConverter(false, (_, _, row) -> json((Row) row).toString()));
        registry.addTypeConverter(
                byte[].class,
                Row.class,
                new SimpleTypeConverter(false, (_, _, row) -> json((Row) row).toByteArray()));
        registry.addTypeConverter(
                InputStream.class,
                Row.class,
                new SimpleTypeConverter(
                        false,
                        (_, _, row) -> new ByteArrayInputStream(json((Row) row).toByteArray())));
    }

    /**
     * Written in full first, so that a bad row stops the run before the endpoint has sent anything. A FileInputStream is the
     * kind of stream whose length {@code aws2-s3:} can learn without reading it into memory.
     */
    static InputStream csv(Rows rows) throws IOException {
        Path file = Files.createTempFile("pannier-", ".csv");
        try (OutputStream out = Files.newOutputStream(file)) {
            Batches batches = rows.read();
            if (batches.schema().size() > 0) {
                batches.drain(new FormatOptions()
                        .writer(ZoneOffset.UTC)
                        .open("rows.csv", batches.schema(), out, Rejects.NONE_ALLOWED));
            }
            return new FileInputStream(file.toFile());
        } finally {
            if (!file.toFile().delete()) {
                file.toFile().deleteOnExit();
            }
        }
    }

    private static ByteBuilder json(Row row) throws IOException {
        Batches one = ObjectRows.read("the row", List.of(row).iterator(), Optional::empty);
        ByteBuilder json = new ByteBuilder(256);
        new JsonRowWriter(one.schema())
                .write(Objects.requireNonNull(one.reader().next()), 0, json);
        return json;
    }
}

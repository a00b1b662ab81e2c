package dev.pannier.format;

import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;

/** Writes one file of a text format, in its charset and compression. */
final class TextFileWriter implements BatchWriter<ByteBuilder> {

    private final Schema schema;
    private final TextEncoder encoder;
    private final Charset charset;
    private final BlockOutput out;
    private final Rejects rejects;

    /** What a row of the last batch took besides its text, so that the next buffer is neither grown nor wasted. */
    private volatile int bytesPerRow;

    TextFileWriter(Schema schema, TextEncoder encoder, Charset charset, BlockOutput out, Rejects rejects)
            throws IOException {
        this.schema = schema;
        this.encoder = encoder;
        this.out = out;
        this.rejects = rejects;
        // The UTF-16 encoder would put a byte order mark before every batch.
        boolean needsMark = charset.equals(StandardCharsets.UTF_16);
        this.charset = needsMark ? StandardCharsets.UTF_16BE : charset;
        String header = encoder.header();
        ByteBuilder start = new ByteBuilder(header.length());
        start.writeUtf8(needsMark && !header.startsWith("\uFEFF") ? '\uFEFF' + header : header);
        out.write(transcode(start));
    }

    @Override
    public ByteBuilder prepare(Batch batch) throws IOException {
        RowFaults faults = new RowFaults(batch);
        if (!charset.equals(StandardCharsets.UTF_8)) {
            noteUnmappable(batch, faults);
        }
        int textBytes = textBytes(batch);
        ByteBuilder text = new ByteBuilder(textBytes + bytesPerRow * batch.size() + 1024);
        encoder.encode(batch, text, faults);
        bytesPerRow = Math.clamp((text.length() - textBytes) / batch.size(), 0, 32 * schema.size()) + 2;
        Batch good = faults.removeFrom(batch, rejects);
        if (good.size() < batch.size()) {
            text.setLength(0);
            encoder.encode(good, text, new RowFaults(good));
        }
        out.help();
        return transcode(text);
    }

    @Override
    public void write(ByteBuilder prepared) throws IOException {
        out.write(prepared);
    }

    @Override
    public void finish() throws IOException {
        out.finish();
    }

    private static int textBytes(Batch batch) {
        int length = 0;
        for (Vector column : batch.columns()) {
            length += column instanceof BytesVector text ? text.totalBytes() : 0;
        }
        return length;
    }

    private void noteUnmappable(Batch batch, RowFaults faults) {
        CharsetEncoder strict = charset.newEncoder();
        for (int column = 0; column < schema.size(); column++) {
            if (batch.column(column) instanceof BytesVector text
                    && text.type().kind() != ColumnType.Kind.BYTES
                    && !strict.canEncode(new String(text.array(), 0, text.totalBytes(), StandardCharsets.UTF_8))) {
                for (int row = 0; row < text.size(); row++) {
                    if (!strict.canEncode(text.getString(row))) {
                        faults.add(row, schema.column(column).name(), text, "has a character that " + lacks());
                    }
                }
            }
        }
    }

    private ByteBuilder transcode(ByteBuilder utf8) {
        if (charset.equals(StandardCharsets.UTF_8)) {
            return utf8;
        }
        try {
            ByteBuffer bytes =
                    charset.newEncoder().encode(CharBuffer.wrap(utf8.toString().toCharArray()));
            ByteBuilder encoded = new ByteBuilder(bytes.limit());
            encoded.write(bytes.array(), bytes.arrayOffset(), bytes.limit());
            return encoded;
        } catch (CharacterCodingException e) {
            throw new PannierException("a column's name, a pattern or an option has a character that " + lacks(), e);
        }
    }

    private String lacks() {
        return charset + " lacks; set charset to one that has it, such as UTF-8";
    }
}

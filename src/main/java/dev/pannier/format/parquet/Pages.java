package dev.pannier.format.parquet;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one row group, read from the file as they are needed. */
final class Pages {
    private static final int MAX_LENGTH = 256 * 1024 * 1024;

    private final FileChannel file;
    private final ColumnMetaData chunk;
    private long position;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stored(PageHeader header, byte[] bytes) {}

    Pages(FileChannel file, ColumnMetaData chunk) {
        this.file = file;
        this.chunk = chunk;
        long dictionary = chunk.getDictionary_page_offset();
        position = dictionary > 0 ? Math.min(dictionary, chunk.getData_page_offset()) : chunk.getData_page_offset();
    }

    @Nullable
    DictionaryPage readDictionaryPage() throws IOException {
        long start = position;
        Stored page = next();
        PageHeader header = page.header();
        if (header.getType() != PageType.DICTIONARY_PAGE) {
            position = start;
            return null;
        }
        int count = header.getDictionary_page_header().getNum_values();
        if (count > header.getUncompressed_page_size()) {
            throw new IOException("a dictionary has the wrong length");
        }
        return new DictionaryPage(
                expand(chunk.getCodec(), page, 0),
                count,
                encoding(header.getDictionary_page_header().getEncoding()));
    }

    DataPage readPage() throws IOException {
        Stored page = next();
        while (page.header().getType() == PageType.INDEX_PAGE) {
            page = next();
        }
        return page.header().getType() == PageType.DATA_PAGE ? versionOne(page) : versionTwo(page);
    }

    private DataPage versionOne(Stored page) throws IOException {
        DataPageHeader data = page.header().getData_page_header();
        return new DataPageV1(
                expand(chunk.getCodec(), page, 0),
                data.getNum_values(),
                page.header().getUncompressed_page_size(),
                null,
                encoding(data.getRepetition_level_encoding()),
                encoding(data.getDefinition_level_encoding()),
                encoding(data.getEncoding()));
    }

    private DataPage versionTwo(Stored page) throws IOException {
        DataPageHeaderV2 data = page.header().getData_page_header_v2();
        int repetitions = data.getRepetition_levels_byte_length();
        int definitions = data.getDefinition_levels_byte_length();
        return DataPageV2.uncompressed(
                data.getNum_rows(),
                data.getNum_nulls(),
                data.getNum_values(),
                BytesInput.from(page.bytes(), 0, repetitions),
                BytesInput.from(page.bytes(), repetitions, definitions),
                encoding(data.getEncoding()),
                expand(
                        data.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED,
                        page,
                        repetitions + definitions),
                null);
    }

    /** Another row group may be being read from the same channel. */
    private Stored next() throws IOException {
        synchronized (file) {
            return read();
        }
    }

    private Stored read() throws IOException {
        BoundedInputStream in = BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(Channels.newInputStream(file.position(position)), 1024))
                .get();
        PageHeader header = Util.readPageHeader(in);
        int length = header.getCompressed_page_size();
        if (length > file.size() - position || header.getUncompressed_page_size() > MAX_LENGTH) {
            throw new IOException("a page is longer than the file, or than the limit of " + MAX_LENGTH + " bytes");
        }
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length
                || (header.isSetCrc() && header.getCrc() != PageCodecs.checksum(bytes))) {
            throw new IOException("a page's checksum is wrong");
        }
        position += in.getCount();
        return new Stored(header, bytes);
    }

    private static BytesInput expand(CompressionCodec codec, Stored page, int from) throws IOException {
        return BytesInput.from(
                PageCodecs.expand(codec, page.bytes(), from, page.header().getUncompressed_page_size() - from));
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}

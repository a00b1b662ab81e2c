package dev.pannier.format.parquet;

import dev.pannier.format.Backlog;
import dev.pannier.format.Compression;
import dev.pannier.format.parquet.ColumnEncoder.Page;
import dev.pannier.format.parquet.ColumnEncoder.Slice;
import dev.pannier.rows.Batch;
import dev.pannier.rows.BatchWriter;
import dev.pannier.rows.ByteBuilder;
import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.RowFaults;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, holding one compressed row group at a time. */
public final class ParquetWriter implements BatchWriter<Batch> {
    /** What a decimal of any size is written as, since a Parquet column has one scale. */
    public static final ColumnType WIDEST_DECIMAL = ColumnType.decimal(38, 18);

    static final byte[] MAGIC = {'P', 'A', 'R', '1'};

    /** Bounds for the size of one page of every column together, before compression. */
    private static final int MIN_PAGES_LENGTH = 512 * 1024;

    private static final int MAX_PAGES_LENGTH = 4 * 1024 * 1024;
    private static final int PAGE_LENGTH = 8 * 1024;

    private static final int GROUP_LENGTH = 6 * 1024 * 1024;

    private final List<ColumnEncoder> columns;
    private final @Nullable Compression compression;
    private final @Nullable Integer level;
    private final long pagesLength;
    private final OutputStream out;
    private final Rejects rejects;
    private final Backlog<List<Packed>> backlog = new Backlog<>(this::addToGroup);
    private final List<List<Packed>> group = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();
    private List<Rows> pending = new ArrayList<>();
    private long pendingLength;
    private long groupLength;
    private long position = MAGIC.length;

    private record Rows(Batch batch, int from, int to) {}

    /** A finished page with its header. */
    private record Packed(ByteBuilder bytes, int rows, int plainLength, long nulls, long min, long max) {}

    /** With no compression stated, it is Snappy. */
    public ParquetWriter(
            Schema schema,
            @Nullable Compression compression,
            @Nullable Integer level,
            OutputStream out,
            Rejects rejects)
            throws IOException {
        columns = schema.columns().stream().map(ColumnEncoder::new).toList();
        pagesLength = Math.clamp((long) PAGE_LENGTH * schema.size(), MIN_PAGES_LENGTH, MAX_PAGES_LENGTH);
        this.compression = compression;
        this.level = level;
        this.out = out;
        this.rejects = rejects;
        out.write(MAGIC);
    }

    @Override
    public Batch prepare(Batch batch) {
        backlog.help();
        RowFaults faults = new RowFaults(batch);
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).check(batch.column(i), faults);
        }
        return faults.removeFrom(batch, rejects);
    }

    @Override
    public void write(Batch batch) throws IOException {
        int from = 0;
        while (from < batch.size()) {
            int to = pageEnd(batch, from);
            pending.add(new Rows(batch, from, to));
            pendingLength += length(batch, from, to);
            if (pendingLength >= pagesLength) {
                endPages();
            }
            from = to;
        }
    }

    /** The end of the batch, or of the row that fills the pages. */
    private int pageEnd(Batch batch, int from) {
        int low = from + 1;
        int high = batch.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (pendingLength + length(batch, from, middle) >= pagesLength) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private static long length(Batch batch, int from, int to) {
        long length = (long) Long.BYTES * batch.columns().size() * (to - from);
        for (Vector column : batch.columns()) {
            length += column instanceof BytesVector bytes ? bytes.start(to) - bytes.start(from) : 0;
        }
        return length;
    }

    private void endPages() throws IOException {
        List<Rows> full = pending;
        pending = new ArrayList<>();
        pendingLength = 0;
        backlog.add(() -> {
            List<Packed> pages = new ArrayList<>();
            for (int column = 0; column < columns.size(); column++) {
                pages.add(pack(column, full));
            }
            return pages;
        });
    }

    private Packed pack(int column, List<Rows> rows) throws IOException {
        List<Slice> slices = new ArrayList<>();
        int count = 0;
        for (Rows some : rows) {
            slices.add(new Slice(some.batch().column(column), some.from(), some.to()));
            count += some.to() - some.from();
        }
        Page page = columns.get(column).encode(slices, count);
        byte[] packed = PageCodecs.compress(compression, level, page.bytes);
        ByteBuilder bytes = new ByteBuilder(packed.length + 48);
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, page.bytes.length(), packed.length)
                        .setCrc(PageCodecs.checksum(packed))
                        .setData_page_header(new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                bytes);
        int plainLength = bytes.length() + page.bytes.length();
        bytes.write(packed);
        return new Packed(bytes, count, plainLength, page.nulls, page.min, page.max);
    }

    private void addToGroup(List<Packed> pages) throws IOException {
        group.add(pages);
        for (Packed page : pages) {
            groupLength += page.bytes().length();
        }
        if (groupLength >= GROUP_LENGTH) {
            endGroup();
        }
    }

    private void endGroup() throws IOException {
        List<ColumnChunk> chunks = new ArrayList<>();
        long plainLength = 0;
        for (int column = 0; column < columns.size(); column++) {
            ColumnMetaData chunk = writeChunk(column);
            plainLength += chunk.getTotal_uncompressed_size();
            chunks.add(new ColumnChunk(0).setMeta_data(chunk));
        }
        groups.add(new RowGroup(
                chunks, plainLength, chunks.getFirst().getMeta_data().getNum_values()));
        group.clear();
        groupLength = 0;
    }

    private ColumnMetaData writeChunk(int column) throws IOException {
        long start = position;
        long rows = 0;
        long plainLength = 0;
        long nulls = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (List<Packed> pages : group) {
            Packed page = pages.get(column);
            page.bytes().writeTo(out);
            position += page.bytes().length();
            rows += page.rows();
            plainLength += page.plainLength();
            nulls += page.nulls();
            min = Math.min(min, page.min());
            max = Math.max(max, page.max());
        }
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (min <= max) {
            statistics.setMin_value(plain(column, min)).setMax_value(plain(column, max));
        }
        SchemaElement element = columns.get(column).element();
        return new ColumnMetaData(
                        element.getType(),
                        List.of(Encoding.PLAIN, Encoding.RLE),
                        List.of(element.getName()),
                        PageCodecs.of(compression),
                        rows,
                        plainLength,
                        position - start,
                        start)
                .setStatistics(statistics);
    }

    private byte[] plain(int column, long value) {
        ByteBuilder bytes = new ByteBuilder(Long.BYTES);
        columns.get(column).writeWholeNumber(value, bytes);
        return bytes.toByteArray();
    }

    @Override
    public void finish() throws IOException {
        if (!pending.isEmpty()) {
            endPages();
        }
        backlog.finish();
        if (!group.isEmpty()) {
            endGroup();
        }
        List<SchemaElement> schema =
                new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(columns.size())));
        List<ColumnOrder> orders = new ArrayList<>();
        for (ColumnEncoder column : columns) {
            schema.add(column.element());
            orders.add(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
        }
        long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
        ByteBuilder footer = new ByteBuilder(1024);
        Util.writeFileMetaData(
                new FileMetaData(1, schema, rows, groups)
                        .setColumn_orders(orders)
                        .setCreated_by("pannier"),
                footer);
        footer.writeInt(Integer.reverseBytes(footer.length()));
        footer.write(MAGIC);
        footer.writeTo(out);
    }
}

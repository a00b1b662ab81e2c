package dev.pannier.format.parquet;

import dev.pannier.format.Damage;
import dev.pannier.format.Input;
import dev.pannier.format.LocalCopy;
import dev.pannier.rows.PannierException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** An open Parquet file and its footer. */
final class ParquetFile implements Closeable {
    private static final int TAIL = 8;

    private final String name;
    private final FileChannel channel;
    private final FileMetaData footer;
    private final List<Field> fields = new ArrayList<>();

    /** A top-level column, and its place among the chunks of a row group. It has no decoder if it cannot be read. */
    record Field(SchemaElement element, int chunk, Optional<ColumnDecoder> decoder) {
        /** The definition level of a value that is there. */
        int level() {
            return element.getRepetition_type() == FieldRepetitionType.OPTIONAL ? 1 : 0;
        }
    }

    ParquetFile(Input content) throws IOException {
        name = content.name();
        channel = LocalCopy.open(content);
        try {
            footer = readFooter();
            Iterator<SchemaElement> elements = footer.getSchema().iterator();
            elements.next();
            int chunk = 0;
            while (elements.hasNext()) {
                SchemaElement element = elements.next();
                boolean flat =
                        element.getNum_children() == 0 && element.getRepetition_type() != FieldRepetitionType.REPEATED;
                fields.add(new Field(element, chunk, flat ? ColumnDecoder.of(element) : Optional.empty()));
                chunk += skipLeaves(element, elements);
            }
            if (fields.isEmpty()
                    || groups().stream().mapToLong(RowGroup::getNum_rows).sum() != footer.getNum_rows()) {
                throw new IOException("its footer does not add up");
            }
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw damaged(e);
        }
    }

    private FileMetaData readFooter() throws IOException {
        ByteBuffer tail = ByteBuffer.allocate(TAIL).order(ByteOrder.LITTLE_ENDIAN);
        channel.read(tail, Math.max(0, channel.size() - TAIL));
        long start = channel.size() - TAIL - tail.getInt(0);
        if (!tail.position(Integer.BYTES).equals(ByteBuffer.wrap(ParquetWriter.MAGIC)) || start < 0) {
            throw new IOException("it does not end with a plain Parquet footer");
        }
        return Util.readFileMetaData(new BufferedInputStream(Channels.newInputStream(channel.position(start))));
    }

    /** Moves past everything inside the element, and returns how many chunks that has. */
    private static int skipLeaves(SchemaElement element, Iterator<SchemaElement> rest) {
        int leaves = element.getNum_children() == 0 ? 1 : 0;
        for (long open = element.getNum_children(); open > 0; open--) {
            int children = rest.next().getNum_children();
            leaves += children == 0 ? 1 : 0;
            open += children;
        }
        return leaves;
    }

    String name() {
        return name;
    }

    List<Field> fields() {
        return fields;
    }

    List<RowGroup> groups() {
        return footer.getRow_groups();
    }

    ChunkValues open(RowGroup group, Field field) throws IOException {
        ColumnMetaData chunk = group.getColumns().get(field.chunk()).getMeta_data();
        if (!PageCodecs.READABLE.contains(chunk.getCodec())) {
            throw new PannierException(
                    name + " is compressed with " + chunk.getCodec() + "; write it with Snappy, zstd, gzip or raw LZ4");
        }
        SchemaElement element = field.element();
        if (chunk.getNum_values() != group.getNum_rows() || chunk.getType() != element.getType()) {
            throw new IOException("the column " + element.getName() + " does not match its row group");
        }
        PrimitiveType type = new PrimitiveType(
                field.level() == 1 ? Repetition.OPTIONAL : Repetition.REQUIRED,
                element.getType() == Type.BYTE_ARRAY
                        ? PrimitiveTypeName.BINARY
                        : PrimitiveTypeName.valueOf(element.getType().name()),
                element.getType_length(),
                element.getName());
        return new ChunkValues(
                new ColumnDescriptor(new String[] {element.getName()}, type, 0, field.level()),
                new Pages(channel, chunk));
    }

    PannierException damaged(Exception cause) {
        return cause instanceof PannierException clear ? clear : Damage.of(name, "Parquet", cause);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

package dev.pannier.format.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.jspecify.annotations.Nullable;

/**
 * The values of one flat column in one row group, through Parquet's own decoders. Its column reader would do the same, but
 * spends as long again on each value for the sake of nested data.
 */
final class ChunkValues {
    private final ColumnDescriptor column;
    private final Pages pages;
    private final @Nullable Dictionary dictionary;
    private @Nullable ValuesReader values;
    private @Nullable Levels levels;
    private int leftInPage;

    /** Zero for each NULL, and one for each value. */
    @FunctionalInterface
    private interface Levels {
        int next() throws IOException;
    }

    ChunkValues(ColumnDescriptor column, Pages pages) throws IOException {
        this.column = column;
        this.pages = pages;
        DictionaryPage page = pages.readDictionaryPage();
        dictionary = page == null ? null : page.getEncoding().initDictionary(column, page);
        turnPage();
    }

    /** Moves to the next row, and returns what to read its one value from, or null for NULL. */
    @Nullable
    ValuesReader next() throws IOException {
        while (leftInPage <= 0) {
            turnPage();
        }
        leftInPage--;
        return levels == null || levels.next() != 0 ? values : null;
    }

    private void turnPage() throws IOException {
        DataPage page = pages.readPage();
        leftInPage = page.getValueCount();
        boolean optional = column.getMaxDefinitionLevel() > 0;
        if (page instanceof DataPageV2 apart) {
            levels = optional
                    ? new RunLengthBitPackingHybridDecoder(
                            1, apart.getDefinitionLevels().toInputStream())::readInt
                    : null;
            startValues(apart.getDataEncoding(), apart.getData().toInputStream());
            return;
        }
        DataPageV1 joined = (DataPageV1) page;
        ByteBufferInputStream bytes = joined.getBytes().toInputStream();
        if (optional) {
            ValuesReader reader = joined.getDlEncoding().getValuesReader(column, ValuesType.DEFINITION_LEVEL);
            reader.initFromPage(leftInPage, bytes);
            levels = reader::readInteger;
        }
        startValues(joined.getValueEncoding(), bytes);
    }

    private void startValues(Encoding encoding, ByteBufferInputStream bytes) throws IOException {
        ValuesReader reader = encoding.usesDictionary()
                ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
                : encoding.getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(leftInPage, bytes);
        // Old writers let a page's first value share a prefix with the last of the page before.
        if (reader instanceof RequiresPreviousReader continuing && values instanceof RequiresPreviousReader) {
            continuing.setPreviousReader(values);
        }
        values = reader;
    }
}

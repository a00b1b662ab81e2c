package dev.pannier.format;

import dev.pannier.format.csv.CsvFiles;
import dev.pannier.format.grid.GridReader;
import dev.pannier.format.json.JsonFiles;
import dev.pannier.format.parquet.ParquetFiles;
import dev.pannier.format.xlsx.XlsxFiles;
import dev.pannier.rows.Batches;
import dev.pannier.rows.Rejects;
import dev.pannier.rows.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Reads files in whichever format the options or their names say. */
public final class AnyFileReader implements FileReader {
    private final ReadOptions options;

    public AnyFileReader(ReadOptions options) {
        this.options = options;
    }

    @Override
    public Optional<Schema> declaredSchema() {
        return Optional.ofNullable(options.columns());
    }

    @Override
    public Batches read(List<? extends Input> files, Rejects rejects) throws IOException {
        Contents contents = new Contents(files, options.packing());
        return switch (contents.format()) {
            case CSV, TSV -> new GridReader(options, new CsvFiles(options)).read(contents, rejects);
            case JSONL, JSON -> new JsonFiles(options).read(contents, rejects);
            case PARQUET -> new ParquetFiles(options).read(contents, rejects);
            case XLSX -> new GridReader(options, new XlsxFiles(options)).read(contents, rejects);
        };
    }
}

package dev.pannier.format.xlsx;

import dev.pannier.format.Archive;
import dev.pannier.format.ColumnNames;
import dev.pannier.format.Damage;
import dev.pannier.format.Input;
import dev.pannier.format.ReadOptions;
import dev.pannier.format.grid.Grid;
import dev.pannier.format.grid.HeaderSearch;
import dev.pannier.rows.Names;
import dev.pannier.rows.PannierException;
import dev.pannier.rows.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Opens workbooks at the right sheet. */
public final class XlsxFiles implements Grid.Opener {
    private static final String KIND = "an xlsx workbook without a password";

    private final ReadOptions options;

    public XlsxFiles(ReadOptions options) {
        this.options = options;
    }

    static PannierException damaged(String name, Exception cause) {
        return cause instanceof PannierException clear ? clear : Damage.of(name, KIND, cause);
    }

    @Override
    public Grid open(Input content, @Nullable Schema expected) throws IOException {
        Archive archive = Archive.open(content, KIND, options.packing().maxExpansion());
        Closeable opened = archive;
        try {
            // The workbook reader checks neither sizes nor checksums.
            boolean styled = false;
            boolean uncomputed = false;
            for (Archive.Entry part : archive.entries()) {
                styled |= part.path().endsWith("styles.xml");
                try (InputStream in = part.open()) {
                    if (part.path().endsWith("/workbook.xml")) {
                        String start = new String(in.readNBytes(1 << 20), StandardCharsets.ISO_8859_1);
                        uncomputed = start.matches("(?s).*fullCalcOnLoad=.(1|true).*");
                    }
                    in.transferTo(OutputStream.nullOutputStream());
                }
            }
            ReadableWorkbook workbook =
                    new ReadableWorkbook(archive.path().toFile(), new ReadingOptions(styled, false));
            opened = () -> {
                try (archive) {
                    workbook.close();
                }
            };
            return choose(
                    new SheetGrid.Book(content.name(), uncomputed, opened),
                    workbook.getSheets().toList(),
                    expected);
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw damaged(content.name(), e);
        }
    }

    private Grid choose(SheetGrid.Book book, List<Sheet> sheets, @Nullable Schema expected) throws IOException {
        String stated = options.sheet();
        if (stated != null) {
            return new SheetGrid(book, named(book.file(), sheets, stated), options);
        }
        List<SheetGrid> filled = new ArrayList<>();
        for (Sheet sheet : sheets) {
            if (sheet.getVisibility() == SheetVisibility.VISIBLE) {
                SheetGrid grid = new SheetGrid(book, sheet, options);
                if (!grid.sample().filledRows().isEmpty()) {
                    filled.add(grid);
                }
            }
        }
        if (expected != null && options.grid().header() && filled.stream().anyMatch(grid -> fits(grid, expected))) {
            filled.removeIf(grid -> !fits(grid, expected));
        }
        // A single column beside a wider sheet is notes.
        if (filled.stream().anyMatch(grid -> grid.sample().usualWidth() > 1)) {
            filled.removeIf(grid -> grid.sample().usualWidth() == 1);
        }
        if (filled.size() > 1) {
            throw new PannierException(book.file() + " has tables on several sheets; set sheet to one of "
                    + ColumnNames.list(filled.stream().map(SheetGrid::name).toList()));
        }
        return filled.isEmpty() ? new SheetGrid(book, sheets.get(0), options) : filled.getFirst();
    }

    private static boolean fits(Grid grid, Schema expected) {
        return HeaderSearch.namesFound(grid.sample(), expected) == expected.size();
    }

    private static Sheet named(String file, List<Sheet> sheets, String wanted) {
        List<String> names = sheets.stream().map(Sheet::getName).toList();
        Optional<String> name = Names.find(wanted, names, "sheet");
        int index = name.map(names::indexOf).orElse(wanted.matches("\\d{1,4}") ? Integer.parseInt(wanted) - 1 : -1);
        if (index < 0 || index >= sheets.size()) {
            throw new PannierException(file + " has no sheet \"" + wanted + "\"; it has " + String.join(", ", names));
        }
        return sheets.get(index);
    }
}

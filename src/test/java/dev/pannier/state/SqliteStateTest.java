package dev.pannier.state;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class SqliteStateTest extends StateStoreContract {
    @TempDir
    Path folder;

    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + folder.resolve("shared.db");
    }
}

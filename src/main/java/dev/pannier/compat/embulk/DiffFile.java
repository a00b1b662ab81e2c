package dev.pannier.compat.embulk;

import dev.pannier.compat.ConfigText;
import dev.pannier.compat.Section.Setting;
import dev.pannier.compat.Translation;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.PannierException;
import dev.pannier.run.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;

/** The file of {@code -c}: settings to lay over the config, which hold the position and are rewritten after each run. */
final class DiffFile {
    private static final String STAMP = "# pannier ";

    private final Path path;
    private final String text;
    private final Map<String, Setting> settings;

    DiffFile(Path path, Translation translation) {
        this.path = path;
        text = Files.exists(path) ? ConfigText.read(path) : "";
        settings = new Yaml(path.toString(), " of " + path, translation).read(text);
    }

    Map<String, Setting> settings() {
        return settings;
    }

    /** Whether Pannier left this stamp, in a comment that Embulk passes over. */
    boolean isStamped(String stamp) {
        return text.startsWith(STAMP + stamp + "\n");
    }

    /** Keeps the settings. Doing this ahead of a run also shows that the file can be written. */
    void stamp(String stamp) {
        write(STAMP + stamp + "\n" + text.replaceFirst("^" + STAMP + ".*\n", ""));
    }

    void checkWritable() {
        Path folder = path.toAbsolutePath().getParent();
        if (folder == null || !Files.isWritable(folder)) {
            throw new ConfigurationException(
                    "-c " + path + " cannot be written, since its folder is missing or read-only");
        }
    }

    void save(Optional<String> stamp, String key, String yamlValue) {
        write(stamp.map(found -> STAMP + found + "\n").orElse("") + "in:\n  " + key + ": " + yamlValue + "\nout: {}\n");
    }

    private void write(String content) {
        Path draft = path.resolveSibling("." + path.getFileName() + ".tmp");
        try {
            Files.writeString(
                    draft,
                    content,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.SYNC);
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new PannierException("-c " + path + " cannot be written: " + Failures.describe(e), e);
        }
    }
}

package dev.pannier.compat;

import dev.pannier.compat.connect.ConnectFile;
import dev.pannier.compat.embulk.EmbulkConfig;
import dev.pannier.compat.embulk.Resumption;
import dev.pannier.rows.ConfigurationException;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells other tools' configurations from route files, and translates those among the files of one command. */
public final class Configs {
    private final Map<Path, Translation> translations = new LinkedHashMap<>();
    private final List<Resumption> resumptions = new ArrayList<>();

    /**
     * @param now the time and the zone that Embulk would see
     * @param diff the file of Embulk's {@code -c}
     */
    public Configs(
            List<Path> files,
            Translation.Purpose purpose,
            ZonedDateTime now,
            Map<String, String> environment,
            Optional<Path> diff) {
        List<Path> embulk = files.stream().filter(EmbulkConfig::recognizes).toList();
        if (diff.isPresent() && embulk.size() != 1) {
            throw new ConfigurationException(
                    "-c holds the position of one Embulk config, and " + embulk.size() + " are given");
        }
        List<ConnectFile> connect = new ArrayList<>();
        for (Path file : files) {
            if (embulk.contains(file)) {
                new EmbulkConfig(file, start(file, purpose))
                        .translate(now, environment, diff)
                        .ifPresent(resumptions::add);
            } else if (ConnectFile.recognizes(file)) {
                connect.add(new ConnectFile(file, start(file, purpose), environment));
            }
        }
        Optional<ConnectFile> worker =
                connect.stream().filter(ConnectFile::isWorker).findFirst();
        connect.forEach(file -> file.translate(worker));
    }

    private Translation start(Path file, Translation.Purpose purpose) {
        Translation translation = new Translation(file, purpose);
        translations.put(file, translation);
        return translation;
    }

    /** Empty for a file that is no such configuration. */
    public Optional<Translation> translationOf(Path file) {
        return Optional.ofNullable(translations.get(file));
    }

    public List<Resumption> resumptions() {
        return resumptions;
    }
}

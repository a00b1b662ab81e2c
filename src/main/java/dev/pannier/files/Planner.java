package dev.pannier.files;

import dev.pannier.run.Count;
import dev.pannier.run.Extent;
import dev.pannier.run.Load;
import dev.pannier.run.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** Compares staged files with what is already there. It runs before the commit, so that a conflict publishes nothing. */
final class Planner {
    private final Store store;
    private final PathTemplate paths;
    private final FileSink.Options options;
    private final Load load;

    Planner(Store store, PathTemplate paths, FileSink.Options options, Load load) {
        this.store = store;
        this.paths = paths;
        this.options = options;
        this.load = load;
    }

    Intent plan(List<Output.Written> files, List<String> staging) throws IOException {
        Set<String> identical = ConcurrentHashMap.newKeySet();
        Set<String> conflicts = new ConcurrentSkipListSet<>();
        if (options.ifExists() == IfExists.FAIL) {
            Tasks.forEach(files, file -> {
                Optional<StoredFile> existing = store.find(file.location());
                if (existing.isPresent()) {
                    (isRepeatOf(file, existing.get()) ? identical : conflicts).add(file.location());
                }
            });
        }
        if (!conflicts.isEmpty()) {
            throw new StoreException(conflicts.iterator().next() + " already exists with other content, so nothing"
                    + " was written. " + advice());
        }
        List<String> surplus = surplusParts(files);
        if (options.ifExists() == IfExists.FAIL && !surplus.isEmpty()) {
            throw new StoreException(surplus.getFirst() + " is left from an earlier output with more parts, so nothing"
                    + " was written. " + advice());
        }
        report(files, identical.size(), surplus.size());
        Map<String, String> tokens = new HashMap<>();
        for (Output.Written file : files) {
            // Writing at the offset that the file ends at now can be repeated after a crash.
            String offset = options.ifExists() != IfExists.APPEND
                    ? ""
                    : store.find(file.location()).map(StoredFile::size).orElse(0L) + " ";
            tokens.put(file.location(), offset + file.token());
        }
        boolean marksDone = !files.isEmpty() || load.extent() == Extent.WHOLE;
        return new Intent(
                options.ifExists(),
                load.extent(),
                files.stream()
                        .filter(file -> !identical.contains(file.location()))
                        .map(file -> new Intent.Placement(
                                store.absolute(file.location()),
                                file.fingerprint(),
                                Objects.requireNonNull(tokens.get(file.location()))))
                        .toList(),
                surplus.stream().map(store::absolute).toList(),
                options.doneFile().filter(_ -> marksDone).map(name -> store.absolute(paths.folder() + name)),
                staging);
    }

    /** Without a part to name its range, an increment's rows are new ones even where they look like earlier ones. */
    private boolean isRepeatOf(Output.Written file, StoredFile existing) throws IOException {
        return (paths.hasPart() || load.extent() != Extent.INCREMENT)
                && Fingerprint.matches(file.fingerprint(), store, existing);
    }

    private String advice() {
        if (load.extent() == Extent.WHOLE) {
            return "Set ifExists=replace to overwrite it, or put {run:yyyy-MM-dd-HHmmss} in the path";
        }
        return paths.hasPart()
                ? "It comes from before this route's state was deleted; move the old files away, or set ifExists=replace"
                : "Put {part} in the path, so that each lot of rows gets a name of its own";
    }

    /**
     * The parts that go on where this run's series end. Only an unbroken sequence counts, in the series that this run
     * writes, so that neither other people's files nor the folders of other days and values are touched.
     */
    private List<String> surplusParts(List<Output.Written> files) throws IOException {
        if (!paths.hasPart() || load.extent() != Extent.WHOLE) {
            return List.of();
        }
        Map<String, Integer> lastParts = new HashMap<>();
        files.forEach(file -> lastParts.merge(file.series(), file.ordinal(), Math::max));
        Map<String, List<String>> surplus = new ConcurrentSkipListMap<>();
        Tasks.forEach(lastParts.entrySet(), last -> {
            List<String> parts = new ArrayList<>();
            for (int ordinal = last.getValue() + 1; ; ordinal++) {
                String location = paths.path(last.getKey(), "", ordinal);
                if (store.find(location).isEmpty()) {
                    break;
                }
                parts.add(location);
            }
            surplus.put(last.getKey(), parts);
        });
        return surplus.values().stream().flatMap(List::stream).toList();
    }

    private void report(List<Output.Written> files, int identical, int surplus) {
        Tally tally = load.tally();
        tally.add(Count.FILES_WRITTEN, files.size() - identical);
        files.forEach(file -> tally.output(file.location()));
        if (identical > 0) {
            tally.note(Plural.of(identical, "identical file") + " already there");
        }
        if (surplus > 0) {
            tally.note(Plural.of(surplus, "leftover part") + (load.run().dryRun() ? " to remove" : " removed"));
        }
    }
}

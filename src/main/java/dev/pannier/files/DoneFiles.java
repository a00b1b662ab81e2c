package dev.pannier.files;

import dev.pannier.rows.ConfigurationException;
import dev.pannier.run.Extent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the done file that each listed file waits for, such as {@code _SUCCESS} or {@code {name}.done}. */
final class DoneFiles {
    private static final Pattern FIELD = Pattern.compile("\\{(name|base)}");

    private final Store store;
    private final String template;
    private final Extent extent;
    private final Map<String, Optional<StoredFile>> found = new HashMap<>();

    DoneFiles(Store store, String template, Extent extent) {
        this.store = store;
        this.template = template;
        this.extent = extent;
    }

    static void check(String template) {
        if (!FIELD.matcher(template).replaceAll("").matches("[^/{}*]+")) {
            throw new ConfigurationException("doneFile=" + template + " must be one name for the folder, such as"
                    + " _SUCCESS, or one for each file, such as {name}.done or {base}.ok");
        }
    }

    /** The listing without done files, and without the files that lack theirs. A whole input waits for all. */
    Finder.Listing vouchedFor(Finder.Listing listing) throws IOException {
        Pattern doneName = Pattern.compile(
                Arrays.stream(FIELD.split(template, -1)).map(Pattern::quote).collect(Collectors.joining(".+")));
        List<StoredFile> data = new ArrayList<>();
        for (StoredFile file : listing.files()) {
            if (doneName.matcher(Locations.name(file.location())).matches()) {
                found.put(file.location(), Optional.of(file));
            } else {
                data.add(file);
            }
        }
        List<StoredFile> ready = new ArrayList<>();
        Map<StoredFile, List<StoredFile>> doneFiles = new HashMap<>();
        String waiting = "";
        for (StoredFile file : data) {
            Optional<StoredFile> done = doneFileOf(file, listing.folder());
            if (done.isPresent()) {
                ready.add(file);
                doneFiles.computeIfAbsent(done.get(), _ -> new ArrayList<>()).add(file);
            } else if (waiting.isEmpty()) {
                waiting = "waiting for " + Locations.folder(file.location()) + nameFor(file);
            }
        }
        boolean incomplete = extent == Extent.WHOLE && !waiting.isEmpty();
        return new Finder.Listing(listing.path(), listing.folder(), incomplete ? List.of() : ready, doneFiles, waiting);
    }

    /** A folder's done file also covers its subfolders. */
    private Optional<StoredFile> doneFileOf(StoredFile file, String top) throws IOException {
        String name = nameFor(file);
        String folder = Locations.folder(file.location());
        Optional<StoredFile> done = find(folder + name);
        while (done.isEmpty() && name.equals(template) && folder.length() > top.length()) {
            folder = Locations.folder(folder.substring(0, folder.length() - 1));
            done = find(folder + name);
        }
        return done;
    }

    private String nameFor(StoredFile file) {
        String name = Locations.name(file.location());
        String base = name.replaceFirst("\\.[^.]+(\\.(gz|bz2|zst))?$", "");
        return FIELD.matcher(template)
                .replaceAll(field -> Matcher.quoteReplacement(field.group(1).equals("name") ? name : base));
    }

    private Optional<StoredFile> find(String location) throws IOException {
        Optional<StoredFile> file = found.get(location);
        if (file == null) {
            file = store.find(location);
            found.put(location, file);
        }
        return file;
    }
}

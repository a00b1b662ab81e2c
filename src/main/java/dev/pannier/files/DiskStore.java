package dev.pannier.files;

import dev.pannier.rows.PannierException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Files on a local or mounted disk. A load is staged in one hidden folder beside its target. */
public final class DiskStore extends Store {
    static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

    private static final String STAGING_PREFIX = ".pannier-staging-";

    /** The status change time cannot be set back, as the modification time is by a copy that keeps it. */
    private static final String ATTRIBUTES =
            UNIX ? "unix:isRegularFile,size,lastModifiedTime,ctime" : "basic:isRegularFile,size,lastModifiedTime";

    @Override
    Optional<StoredFile> find(String location) throws IOException {
        Map<String, Object> attributes;
        try {
            attributes = Files.readAttributes(path(location), ATTRIBUTES);
        } catch (NoSuchFileException _) {
            return Optional.empty();
        }
        if (!Objects.equals(attributes.get("isRegularFile"), true)) {
            return Optional.empty();
        }
        long size = (Long) Objects.requireNonNull(attributes.get("size"));
        FileTime modified = (FileTime) Objects.requireNonNull(attributes.get("lastModifiedTime"));
        FileTime changed = (FileTime) attributes.getOrDefault("ctime", modified);
        String version = size + "-" + Long.toHexString(modified.to(TimeUnit.NANOSECONDS)) + "-"
                + Long.toHexString(changed.to(TimeUnit.NANOSECONDS));
        return Optional.of(new StoredFile(location, size, version, changed.toInstant()));
    }

    @Override
    List<StoredFile> list(Glob glob) throws IOException {
        List<StoredFile> files = new ArrayList<>();
        if (!lacksFolder(glob.folder())) {
            collect(glob, glob.folder(), 1, new HashSet<>(), files);
        }
        return files;
    }

    /** Links are followed, but each folder is read once, so that a link to one neither loops nor repeats its files. */
    private void collect(Glob glob, String folder, int depth, Set<Path> visited, List<StoredFile> files)
            throws IOException {
        if (!visited.add(path(folder).toRealPath())) {
            return;
        }
        Set<String> subfolders = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path(folder))) {
            for (Path entry : entries) {
                String location = folder + entry.getFileName();
                if (depth < glob.depth() && Files.isDirectory(entry)) {
                    subfolders.add(location + "/");
                } else if (glob.matches(location)) {
                    Optional<StoredFile> file = find(location);
                    if (file.isEmpty() && !Files.exists(path(location)) && Files.isRegularFile(entry)) {
                        throw unspellable(location, null);
                    }
                    file.ifPresent(files::add);
                }
            }
        }
        for (String subfolder : subfolders) {
            if (glob.mayEnter(subfolder)) {
                collect(glob, subfolder, depth + 1, visited, files);
            }
        }
    }

    @Override
    boolean lacksFolder(String folder) {
        return Files.notExists(path(folder));
    }

    @Override
    InputStream open(StoredFile file) throws IOException {
        return Files.newInputStream(path(file.location()));
    }

    @Override
    Optional<Path> localFile(StoredFile file) {
        return Optional.of(path(file.location()));
    }

    @Override
    void move(StoredFile file, String location) throws IOException {
        Files.move(path(file.location()), withFolders(path(location)));
    }

    @Override
    void delete(String location) throws IOException {
        Files.deleteIfExists(path(location));
    }

    @Override
    void writeEmpty(String location) throws IOException {
        Files.write(withFolders(path(location)), new byte[0]);
    }

    @Override
    String absolute(String location) {
        return Locations.tidy(path(location).toString());
    }

    @Override
    void checkWritable(String folder) {
        Path existing = nearestExisting(path(folder));
        if (!Files.isDirectory(existing)) {
            throw new StoreException("cannot write under " + folder + ": " + existing + " is a file, not a folder");
        } else if (!Files.isWritable(existing)) {
            throw new StoreException("cannot write in " + existing + ": it is read-only for the user "
                    + System.getProperty("user.name") + ". Change its permissions, or write somewhere else");
        }
    }

    /**
     * Staged files mirror their final paths, so that a name which the file system refuses, or takes for another, fails
     * before the commit. The suffix keeps them from tools that search hidden folders too.
     */
    @Override
    Staging stage(String folder, Tasks tasks, Consumer<String> leftovers) {
        checkWritable(folder);
        Path base = nearestExisting(path(folder));
        Path staging = base.resolve(STAGING_PREFIX + UUID.randomUUID());
        AtomicBoolean noted = new AtomicBoolean();
        return location -> {
            checkPlaceable(location, base);
            synchronized (noted) {
                if (!noted.getAndSet(true)) {
                    leftovers.accept(staging.toString());
                    Files.createDirectory(staging);
                }
            }
            String below = location.substring(folder.length()).replace("../", "__/");
            return new DiskDraft(withFolders(path(staging + "/" + below + ".tmp")), path(location), location, tasks);
        };
    }

    /** Finds before the commit whatever would keep the rename from ever succeeding. */
    private void checkPlaceable(String location, Path stagingBase) throws IOException {
        checkWritable(Locations.folder(location));
        Path existing = nearestExisting(path(Locations.folder(location)));
        if (Files.exists(path(location)) && !Files.isRegularFile(path(location))) {
            throw new StoreException(
                    location + " is a folder or a device; end the path with a file's name, such as {part}.csv");
        } else if (UNIX
                && !Files.getAttribute(existing, "unix:dev").equals(Files.getAttribute(stagingBase, "unix:dev"))) {
            throw new StoreException(existing + " is on another disk than " + stagingBase + ", so " + location
                    + " cannot be published in one step. Keep a sink's folders on one disk");
        }
    }

    @Override
    boolean place(String token, String location, IfExists ifExists) throws IOException {
        Path target = withFolders(path(location));
        if (ifExists == IfExists.APPEND) {
            String[] offsetAndFile = token.split(" ", 2);
            append(Path.of(offsetAndFile[1]), target, Long.parseLong(offsetAndFile[0]));
            return true;
        }
        Path staged = Path.of(token);
        try {
            if (ifExists != IfExists.FAIL) {
                Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                placeWithoutReplacing(staged, target);
            }
            return true;
        } catch (NoSuchFileException | FileAlreadyExistsException _) {
            return false;
        }
    }

    /** The staged file goes last, so that without it the job is known to be done. A rotated target has become shorter. */
    private static void append(Path staged, Path target, long offset) throws IOException {
        if (Files.exists(staged)) {
            try (FileChannel out = FileChannel.open(target, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                Files.copy(staged, Channels.newOutputStream(out.position(Math.min(offset, out.size()))));
                out.force(true);
            }
            Files.delete(staged);
        }
    }

    /** A link is the only way to take a name without any chance of replacing a file; not every disk has links. */
    private static void placeWithoutReplacing(Path staged, Path target) throws IOException {
        try {
            Files.createLink(target, staged);
            Files.deleteIfExists(staged);
        } catch (UnsupportedOperationException | FileSystemException _) {
            Files.move(staged, target);
        }
    }

    @Override
    Optional<String> usedUpByPlacing(String token, String location) {
        return Optional.empty();
    }

    @Override
    boolean isStaged(String token, String location) {
        return Files.exists(Path.of(token));
    }

    @Override
    void sync(Set<String> folders) throws IOException {
        Tasks.forEach(folders, folder -> syncFolder(path(folder)));
    }

    /** Windows cannot open a folder, and needs no such step. */
    static void syncFolder(Path folder) throws IOException {
        if (UNIX) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }

    @Override
    void discard(String leftover) throws IOException {
        if (Locations.name(Locations.tidy(leftover)).startsWith(STAGING_PREFIX)) {
            deleteTree(Path.of(leftover));
        }
    }

    /** Another node may be deleting the same files. */
    private static void deleteTree(Path path) throws IOException {
        File[] entries = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            deleteTree(entry.toPath());
        }
        Files.deleteIfExists(path);
    }

    private static Path nearestExisting(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path : nearestExisting(parent);
    }

    private static Path withFolders(Path file) throws IOException {
        Path folder = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return file;
    }

    private static Path path(String location) {
        try {
            return Path.of(location).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw unspellable(location, e);
        }
    }

    private static PannierException unspellable(String location, @Nullable Throwable cause) {
        return new PannierException(
                location + " is not a valid file name in this process's locale ("
                        + System.getProperty("sun.jnu.encoding")
                        + "); start Pannier with LC_ALL=C.UTF-8, or rename the file",
                cause);
    }
}

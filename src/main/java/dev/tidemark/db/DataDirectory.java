package dev.tidemark.db;

import dev.tidemark.problem.StartupRefusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Supplier;

/** The embedded database's directory, held by one process at a time. */
public final class DataDirectory implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    public static DataDirectory claim(Path path) throws IOException {
        boolean created = Files.notExists(path);
        var root = Files.createDirectories(path).toRealPath();
        if (created && FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
        }
        var lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new StartupRefusal(
                    "Another Tidemark is using " + root + ". Stop it, or give this one its own TIDEMARK_DATA_DIR.");
        }
        return new DataDirectory(root, lock);
    }

    Path resolve(String name) {
        return root.resolve(name);
    }

    /** The value kept under this name, which is made and stored on first use. */
    public String remember(String name, Supplier<String> first) throws IOException {
        if (Files.notExists(resolve(name))) {
            store(name, first.get());
        }
        return Files.readString(resolve(name)).strip();
    }

    /** Whole or not at all, and readable only by the owner, as temporary files are. */
    void store(String name, String value) throws IOException {
        var draft = Files.createTempFile(root, name, ".tmp");
        Files.writeString(draft, value + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}

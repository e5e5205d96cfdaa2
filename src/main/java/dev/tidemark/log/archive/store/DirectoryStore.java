package dev.tidemark.log.archive.store;

import dev.tidemark.problem.StartupRefusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Files under a directory. */
final class DirectoryStore implements ObjectStore {
    /** The JDK copies each read or write through a direct buffer of its size, which the thread then keeps. */
    private static final int BYTES_PER_CALL = 256 * 1024;

    private final Path root;

    DirectoryStore(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public void put(String path, byte[] content) throws IOException {
        Path file = resolve(path);
        Files.createDirectories(file.getParent());
        try (var out = FileChannel.open(partOf(file), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (int at = 0; at < content.length; ) {
                at += out.write(ByteBuffer.wrap(content, at, Math.min(BYTES_PER_CALL, content.length - at)));
            }
            out.force(true);
        }
        Files.move(partOf(file), file, StandardCopyOption.ATOMIC_MOVE);
        for (Path folder = file.getParent(); folder != null && folder.startsWith(root); folder = folder.getParent()) {
            sync(folder);
        }
    }

    @Override
    public byte[] get(String path, long offset, int length) throws IOException {
        try (var in = FileChannel.open(resolve(path))) {
            var content = new byte[(int) Math.max(0, Math.min(length, in.size() - offset))];
            for (int at = 0; at < content.length; ) {
                int read = in.read(
                        ByteBuffer.wrap(content, at, Math.min(BYTES_PER_CALL, content.length - at)), offset + at);
                if (read < 0) {
                    return Arrays.copyOf(content, at);
                }
                at += read;
            }
            return content;
        }
    }

    @Override
    public Stamp stamp(String path) throws IOException {
        var file = Files.readAttributes(resolve(path), BasicFileAttributes.class);
        return new Stamp(file.size(), file.lastModifiedTime().toString());
    }

    @Override
    public List<String> list(String folder) throws IOException {
        var paths = new ArrayList<String>();
        Path directory = resolve(folder);
        // Files.walk fails if a file is deleted while it runs.
        try (var children = Files.newDirectoryStream(directory, "[!.]*")) {
            for (Path child : children) {
                String path = folder + "/" + child.getFileName();
                paths.addAll(Files.isDirectory(child) ? list(path) : List.of(path));
            }
        } catch (NoSuchFileException absent) {
            return List.of();
        }
        return paths;
    }

    @Override
    public void delete(String path) throws IOException {
        Path file = resolve(path);
        boolean hadPart = Files.deleteIfExists(partOf(file));
        if (Files.deleteIfExists(file) || hadPart) {
            sync(Objects.requireNonNull(file.getParent()));
        }
    }

    @Override
    public void checkSettings() {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(root), ".probe", ""));
        } catch (IOException failure) {
            throw new StartupRefusal("Cannot keep the archive in " + root + " (" + failure
                    + "). Set TIDEMARK_ARCHIVE_URL to a directory that this user can write.");
        }
    }

    /** Without its root, as when a volume is not mounted, the store is out of reach and not merely empty. */
    private Path resolve(String path) throws IOException {
        if (!Files.isDirectory(root)) {
            throw new IOException("its directory is gone");
        }
        Path file = root.resolve(path).normalize();
        if (!file.startsWith(root)) {
            throw new NoSuchFileException(path);
        }
        return file;
    }

    /** Query engines pass over names that start with a dot. */
    private static Path partOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".part");
    }

    private static void sync(Path folder) throws IOException {
        try (var channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }
}

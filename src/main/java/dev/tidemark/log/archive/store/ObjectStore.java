package dev.tidemark.log.archive.store;

import dev.tidemark.problem.StartupRefusal;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Whole files by their path, which is ASCII with slashes. A missing one is a {@link NoSuchFileException}. */
interface ObjectStore {
    /** Returns once the file is durable. Nobody ever sees a part of it. */
    void put(String path, byte[] content) throws IOException;

    /** Fewer bytes if the file ends early. */
    byte[] get(String path, long offset, int length) throws IOException;

    Stamp stamp(String path) throws IOException;

    /** The paths of the files under a folder, at any depth. A folder that is not there has none. */
    List<String> list(String folder) throws IOException;

    /** A file that is not there counts as deleted. */
    void delete(String path) throws IOException;

    /** Throws a {@link StartupRefusal} for a wrong setting, and an {@code IOException} for a failure that may pass. */
    void checkSettings() throws IOException;
}

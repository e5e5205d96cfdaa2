package dev.tidemark.log.archive.store;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;

/** A file of the archive is not as it was written. To a reader this may pass, when the file is put back. */
public final class DamagedFile extends ApiException {
    private final String path;
    private final String finding;

    private DamagedFile(String path, String finding) {
        super(
                ErrorCode.UNAVAILABLE,
                finding,
                "Try again. If this lasts, restore the file from a backup of the archive.");
        this.path = path;
        this.finding = finding;
    }

    static DamagedFile missing(String path) {
        return new DamagedFile(path, "The archive's file " + path + " is missing.");
    }

    public static DamagedFile edited(String path) {
        return new DamagedFile(path, "The archive's file " + path + " was edited.");
    }

    public String path() {
        return path;
    }

    public String finding() {
        return finding;
    }
}

package dev.tidemark.log.archive;

import dev.tidemark.db.Sql;
import dev.tidemark.log.archive.store.ArchiveStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/**
 * Lets one database change an archive. A clone lists the same files as its original, so its retention or an erasure on it
 * would delete the original's only copy of them. The store names the owner, since a clone has all that the database has.
 */
final class Ownership {
    private static final String FOLDER = ".owner";

    private Ownership() {}

    /** Claims a store that has no owner. Of two databases that do so at once, at least one sees the other's claim. */
    static void require(Connection connection, ArchiveStore store) throws SQLException {
        String mine = FOLDER + "/"
                + Sql.one(
                        connection,
                        "select tidemark.home() || '-' || oid || '-' from pg_database where datname = current_database()",
                        row -> row.getString(1));
        var claims = store.list(FOLDER);
        if (claims.isEmpty()) {
            store.put(mine + UUID.randomUUID(), new byte[1]);
            claims = store.list(FOLDER);
        }
        if (!claims.stream().allMatch(claim -> claim.startsWith(mine))) {
            throw new ApiException(
                    ErrorCode.UNAVAILABLE,
                    "The archive belongs to another database, so this one does not change it.",
                    "Give a clone its own copy. In a copy, or if the other database is gone for good, delete the folder "
                            + FOLDER + ".");
        }
    }
}

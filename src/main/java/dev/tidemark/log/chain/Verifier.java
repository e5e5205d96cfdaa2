package dev.tidemark.log.chain;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Head;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.archive.ArchiveCheck;
import dev.tidemark.log.archive.store.DamagedFile;
import dev.tidemark.log.count.TallyCheck;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Checks the log against the chain, and the chain against a digest. */
@Singleton
public class Verifier {
    /** How far a verification has come. */
    @Schema(name = "VerificationProgress")
    public record Progress(long version, long lastVersion, long entries) {}

    private static final int MAX_REMOVALS = 10_000;

    private final Database database;
    private final Archive archive;
    private final ArchiveCheck files;

    Verifier(Database database, Archive archive, ArchiveCheck files) {
        this.database = database;
        this.archive = archive;
        this.files = files;
    }

    public Verdict verify(Head head, @Nullable Digest digest, Consumer<Progress> listener) {
        Tampering unreadable = null;
        try {
            boolean done;
            do {
                listener.accept(new Progress(0, head.version(), 0));
                done = database.transaction(connection -> Chain.extend(connection, head.version()));
            } while (!done);
        } catch (Tampering found) {
            unreadable = found;
        }
        var known = unreadable;
        return database.snapshot(connection -> verify(connection, head.catalog(), digest, known, listener));
    }

    private Verdict verify(
            Connection connection,
            Catalog catalog,
            @Nullable Digest digest,
            @Nullable Tampering known,
            Consumer<Progress> listener)
            throws SQLException {
        ArchiveCheck.pin(connection);
        Sql.execute(connection, "set local jit = off");
        var links = new LinkCheck(connection);
        var entries = new EntryCheck(connection, archive, links.purges());
        List<Removal> removals = List.of();
        Tampering tampering = known;
        try {
            removals = Removal.after(connection, catalog, digest == null ? 0 : digest.link(), MAX_REMOVALS + 1);
            links.run(digest);
            entries.run(listener);
            var reached = new Progress(entries.checkedVersion(), entries.checkedVersion(), entries.count());
            files.firstMismatch(connection, () -> listener.accept(reached)).ifPresent(finding -> {
                throw new Tampering(finding.problem(), finding.version());
            });
            TallyCheck.firstMismatch(connection).ifPresent(version -> {
                throw new Tampering(
                        "The entries match the chain, but their counts in tidemark.tally were altered, at or before version "
                                + version + ".",
                        null);
            });
        } catch (Tampering found) {
            tampering = found;
        } catch (DamagedFile damage) {
            var finding = files.confirm(damage);
            tampering = new Tampering(finding.problem(), finding.version());
        }
        var listed = removals.subList(0, Math.min(removals.size(), MAX_REMOVALS));
        return new Verdict(
                tampering == null,
                digest != null,
                entries.firstVersion(),
                entries.checkedVersion(),
                entries.count(),
                tampering == null ? null : tampering.version(),
                tampering == null ? null : tampering.finding(),
                ofKind(listed, Link.PURGE),
                ofKind(listed, Link.ERASURE),
                listed.size() < removals.size()
                        ? Long.toString(listed.get(listed.size() - 1).id())
                        : null);
    }

    private static List<Removal> ofKind(List<Removal> removals, String kind) {
        return removals.stream().filter(removal -> removal.kind().equals(kind)).toList();
    }
}

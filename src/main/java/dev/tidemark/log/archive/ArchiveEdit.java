package dev.tidemark.log.archive;

import dev.tidemark.log.Position;
import dev.tidemark.log.archive.file.ArchivedEntry;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;

/** An erasure's changes to one table's archived entries. They are collected, since each rewrite takes a whole file. */
public final class ArchiveEdit {
    /** Begins edits. */
    @Singleton
    public static class Editor {
        private final Archive archive;
        private final ArchiveFiles files;
        private final Litter litter;

        Editor(Archive archive, ArchiveFiles files, Litter litter) {
            this.archive = archive;
            this.files = files;
            this.litter = litter;
        }

        /** For a caller that holds the chain. A dry run writes no file, which a rollback could not take back at once. */
        public ArchiveEdit begin(Connection connection, int tableId, boolean dryRun) throws SQLException {
            Position horizon = Archive.horizon(connection, tableId);
            if (!dryRun && horizon.version() > 0) {
                // Purged entries that wait for cleanup would keep what is to be erased.
                files.purge(connection, tableId);
            }
            return new ArchiveEdit(this, connection, tableId, horizon, dryRun);
        }

        /** After the commit, while the files that were replaced still hold the values. */
        public void deleteReplaced(Collection<Integer> tableIds) {
            litter.clearAfterErasure(tableIds);
        }
    }

    private static final long BYTES_IN_MEMORY = 16 << 20;

    private final Editor editor;
    private final Connection connection;
    private final int tableId;
    private final Position horizon;
    private final boolean dryRun;
    private final NavigableMap<Position, ArchivedEntry> pending = new TreeMap<>();
    private long pendingBytes;

    private ArchiveEdit(Editor editor, Connection connection, int tableId, Position horizon, boolean dryRun) {
        this.editor = editor;
        this.connection = connection;
        this.tableId = tableId;
        this.horizon = horizon;
        this.dryRun = dryRun;
    }

    public Archive archive() {
        return editor.archive;
    }

    /** Whether the table's entry at this place is in a file. */
    public boolean covers(Position place) {
        return !place.isAfter(horizon);
    }

    /** It runs no statement. */
    public void replace(ArchivedEntry entry) {
        if (!dryRun) {
            pending.put(entry.at(), entry);
            pendingBytes += entry.size();
        }
    }

    public void flushIfLarge() throws SQLException {
        if (pendingBytes > BYTES_IN_MEMORY) {
            flush();
        }
    }

    public void flush() throws SQLException {
        while (!pending.isEmpty()) {
            var groups = ArchiveIndex.groupsOf(
                    connection,
                    ArchiveIndex.reaching(connection, tableId, pending.firstKey())
                            .orElseThrow());
            editor.files.rewrite(connection, groups, entry -> pending.getOrDefault(entry.at(), entry));
            pending.headMap(groups.get(groups.size() - 1).last().position(), true)
                    .clear();
        }
        pendingBytes = 0;
    }
}

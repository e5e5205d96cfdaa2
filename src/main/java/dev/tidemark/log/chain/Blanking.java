package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.archive.ArchiveEdit;
import dev.tidemark.log.archive.file.ArchivedEntry;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Blanks fields of entries, and keeps for each the commitment that stands in for it. It writes in batches. */
final class Blanking {
    private static final String REDACTION = "insert into tidemark.chain_redaction values (?, ?, ?, ?, ?)";
    private static final String SALTS = """
            insert into tidemark.chain_salt values (?, ?, ?, ?)
            on conflict (version, position) do update set salts = excluded.salts""";

    /** All that has been blanked in some entry. */
    final Set<String> erased = new TreeSet<>();

    /** The archived entries that have lost something, until they are announced. */
    final List<ErasureEntries.Target> archivedTargets = new ArrayList<>();

    long bareUpdates;

    private final Connection connection;
    private final long link;
    private final ArchiveEdit files;
    private final EntryHasher hasher = new EntryHasher();
    private final Map<String, List<Object[]>> batches = new LinkedHashMap<>();

    Blanking(Connection connection, long link, ArchiveEdit files) {
        this.connection = connection;
        this.link = link;
        this.files = files;
    }

    /** The entry must be the segment's next. */
    void add(StoredEntry entry, Set<String> names, BlockReader reader, Segment segment) {
        var fields = reader.fieldsOf(entry);
        long version = entry.place.version();
        int position = entry.place.position();
        if (fields.cells == null && (entry.after != null || entry.before != null || entry.changed != null)) {
            throw new Tampering("An entry of version " + version + " is malformed.", version);
        }
        var earlier = reader.redactionsOf(entry).stream()
                .map(BlockReader.Redaction::field)
                .collect(Collectors.toSet());
        byte[] salts = reader.fieldSalts(fields, segment);
        var listed = new LinkedHashSet<String>();
        int lastBlanked = -1;
        for (int field = 0; field < fields.count; field++) {
            if (earlier.contains(field)) {
                listed.add(fields.name(field));
            } else if (names.contains(fields.name(field)) && !fields.isImplied(field)) {
                write(
                        REDACTION,
                        version,
                        position,
                        field,
                        link,
                        hasher.commit(fields, field, salts).clone());
                Arrays.fill(salts, field * EntryHasher.SALT_BYTES, (field + 1) * EntryHasher.SALT_BYTES, (byte) 0);
                listed.add(fields.name(field));
                erased.add(fields.name(field));
                lastBlanked = field;
            }
        }
        if (lastBlanked >= 0) {
            segment.destroySalts(segment.index(), segment.index() + 1);
            write(SALTS, version, position, entry.segment(), salts);
            // A large value is found by its row's id, so an entry that loses that id must hold its values itself.
            boolean rewritesImages = lastBlanked >= Fields.FIRST_COLUMN || listed.contains(Redactor.KEY);
            var cells = rewritesImages ? fields.cells : null;
            boolean isRowChange = Op.ofCode(entry.op).changesOneRow();
            boolean archived = files.covers(entry.place) && entry.op != Op.ERASE.code();
            if (archived) {
                rewriteFile(entry, cells, listed);
            }
            // An archived truncate or reset is in the log too.
            if (archived && isRowChange) {
                archivedTargets.add(new ErasureEntries.Target(version, position, listed));
            } else {
                rewrite(entry.place, cells, listed);
            }
            bareUpdates += cells != null && cells.changesOnly(listed) ? 1 : 0;
        }
    }

    void flush() throws SQLException {
        for (var batch : batches.entrySet()) {
            try (var statement = connection.prepareStatement(batch.getKey())) {
                for (Object[] params : batch.getValue()) {
                    for (int i = 0; i < params.length; i++) {
                        statement.setObject(i + 1, params[i]);
                    }
                    statement.addBatch();
                }
                statement.executeBatch();
            }
        }
        batches.clear();
        files.flushIfLarge();
    }

    private void rewrite(Position place, @Nullable Cells cells, Set<String> names) {
        String update = "update tidemark.log set erased = ?"
                + (names.contains(Redactor.KEY) ? ", key = null, previous_key = null, row_id = null" : "")
                + (names.contains(Redactor.ACTOR) ? ", actor = null" : "")
                + (names.contains(Redactor.CONTEXT) ? ", context = null" : "");
        String where = " where version = ? and position = ?";
        byte[] list = StoredJson.write(names).getBytes(StandardCharsets.UTF_8);
        if (cells == null) {
            write(update + where, list, place.version(), place.position());
            return;
        }
        // The old row is stored whole, since the length of what it shared with the new one says something about both.
        write(
                update + ", after = ?, before = ?, shared_head = null, shared_tail = null, changed = ?, detail = ?"
                        + ", large_parts = null"
                        + where,
                list,
                Cells.imageWithout(cells.after, names),
                Cells.imageWithout(cells.before, names),
                cells.changedWithout(names),
                cells.detailWithout(names),
                place.version(),
                place.position());
    }

    private void rewriteFile(StoredEntry entry, @Nullable Cells cells, Set<String> names) {
        boolean keepsKey = !names.contains(Redactor.KEY);
        var blanked = new ArchivedEntry(
                entry.place,
                entry.time,
                entry.tableId,
                entry.shapeId,
                Op.ofCode(entry.op),
                keepsKey ? ArchivedEntry.rowIdOf(entry.rowId) : null,
                keepsKey ? entry.key : null,
                keepsKey ? entry.previousKey : null,
                cells == null ? entry.changed : cells.changedWithout(names),
                cells == null ? entry.before : Cells.imageWithout(cells.before, names),
                cells == null ? entry.after : Cells.imageWithout(cells.after, names),
                cells == null ? entry.detail : cells.detailWithout(names),
                StoredJson.write(names).getBytes(StandardCharsets.UTF_8),
                names.contains(Redactor.ACTOR) ? null : entry.actor,
                names.contains(Redactor.CONTEXT) ? null : entry.context,
                entry.dbUser,
                entry.dbRole);
        files.replace(blanked);
    }

    private void write(String statement, @Nullable Object... params) {
        batches.computeIfAbsent(statement, unused -> new ArrayList<>()).add(params);
    }
}

package dev.tidemark.log.chain;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Position;
import dev.tidemark.log.write.LargeValues;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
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

    long bareUpdates;

    private final Connection connection;
    private final long link;
    private final EntryHasher hasher = new EntryHasher();
    private final Map<String, List<Object[]>> batches = new LinkedHashMap<>();
    private final Set<UUID> rewrittenRows = new HashSet<>();

    Blanking(Connection connection, long link) {
        this.connection = connection;
        this.link = link;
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
            rewrite(entry.place, rewritesImages ? fields.cells : null, listed);
            if (rewritesImages && entry.rowId != null) {
                var id = ByteBuffer.wrap(entry.rowId);
                rewrittenRows.add(new UUID(id.getLong(), id.getLong()));
            }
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
        LargeValues.dropUnused(connection, rewrittenRows);
        rewrittenRows.clear();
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
        bareUpdates += cells.changesOnly(names) ? 1 : 0;
    }

    private void write(String statement, @Nullable Object... params) {
        batches.computeIfAbsent(statement, unused -> new ArrayList<>()).add(params);
    }
}

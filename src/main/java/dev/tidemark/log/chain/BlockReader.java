package dev.tidemark.log.chain;

import dev.tidemark.db.Sql;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.archive.ArchiveQuery;
import dev.tidemark.log.archive.ArchiveScan;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Reads one block's stretch of the log, with all that hashing its entries needs. */
final class BlockReader {
    /** An erased field's commitment, and the link of the erasure that vouches for it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Redaction(long link, int field, byte[] commitment) {}

    private interface EntryAction {
        void accept(StoredEntry entry) throws SQLException;
    }

    private static final int COPY_HEADER_BYTES = 19;

    private final Connection connection;
    private final Block block;
    private final Map<Long, EntryHasher.Commit> commits = new HashMap<>();
    private final Map<Position, List<Redaction>> redactions = new HashMap<>();
    private final Map<Position, byte[]> keptSalts = new HashMap<>();
    private final Map<Integer, JsonRow> shapeColumns = new HashMap<>();
    private @Nullable Archive archive;

    BlockReader(Connection connection, Block block) throws SQLException {
        this.connection = connection;
        this.block = block;
        loadShapes("""
                id = any (array(select distinct shape_id from tidemark.log
                                                where %s and op = 'U' and after is null))
                           and exists (select from tidemark.shape where body ->> 'capture' = 'keys')""".formatted(range()));
    }

    /** For a block that is already in the chain, and so may have archived entries. */
    BlockReader withArchived(Archive source) throws SQLException {
        archive = source;
        loadShapes("body ->> 'capture' = 'keys' and table_id = any (?)", (Object)
                block.segments().stream().mapToInt(Block.Summary::table).toArray());
        return this;
    }

    /** For hashing whole entries. */
    BlockReader withCommits() throws SQLException {
        String inLog = "select * from tidemark.commit where version between ? and ?";
        for (String sql : archive == null ? List.of(inLog) : List.of(ArchivedCommits.BETWEEN, inLog)) {
            Sql.forEach(
                    connection,
                    sql,
                    row -> commits.put(row.getLong("version"), commit(row)),
                    block.firstVersion(),
                    block.until().version());
        }
        return this;
    }

    /** For a block that is already in the chain, and so may have erased entries. */
    BlockReader withErasures() throws SQLException {
        Sql.forEach(
                connection,
                "select * from tidemark.chain_redaction where " + range(),
                row -> redactions
                        .computeIfAbsent(LogSql.position(row), place -> new ArrayList<>())
                        .add(new Redaction(row.getLong("link"), row.getInt("field"), row.getBytes("commitment"))));
        Sql.forEach(
                connection,
                "select * from tidemark.chain_salt where " + range(),
                row -> keptSalts.put(LogSql.position(row), row.getBytes("salts")));
        return this;
    }

    /** Passes each entry, in log order. The connection is busy meanwhile. */
    void forEach(Consumer<StoredEntry> action) throws SQLException {
        forEach("true", ArchiveQuery.of(null, block.after(), block.until()), action);
    }

    /** The same for one segment's entries after one place and up to another. */
    void forEach(int segment, Position after, Position until, Consumer<StoredEntry> action) throws SQLException {
        var part = ArchiveQuery.of(
                List.of(segment), after.max(block.after()), until.isAfter(block.until()) ? block.until() : until);
        forEach(inSegment(segment) + " and " + LogSql.between(after, until), part, action);
    }

    /** A condition on the log. */
    static String inSegment(int segment) {
        return segment == StoredEntry.DDL_SEGMENT ? "op = 'S'" : "op <> 'S' and table_id = " + segment;
    }

    private void forEach(String condition, ArchiveQuery part, Consumer<StoredEntry> action) throws SQLException {
        if (archive == null) {
            forEachInLog(condition, action::accept);
            return;
        }
        try (var archived = archive.openDetached(connection, part)) {
            forEachInLog(condition, entry -> {
                passOn(archived, entry.place, action);
                action.accept(entry);
            });
            passOn(archived, null, action);
        }
    }

    private static void passOn(ArchiveScan archived, @Nullable Position before, Consumer<StoredEntry> action)
            throws SQLException {
        for (var entry = archived.nextBefore(before); entry != null; entry = archived.nextBefore(before)) {
            action.accept(new StoredEntry(entry));
        }
    }

    private void forEachInLog(String condition, EntryAction action) throws SQLException {
        // COPY hands over one row at a time, so a block of huge rows needs no more memory than one of them.
        var copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("copy (select " + StoredEntry.COLUMNS + " from tidemark.assembled_log where " + range()
                        + " and " + condition + " order by version, position) to stdout (format binary)");
        try {
            int skip = COPY_HEADER_BYTES;
            for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
                var tuple = ByteBuffer.wrap(message).position(skip);
                skip = 0;
                if (tuple.getShort() > 0) {
                    action.accept(new StoredEntry(tuple));
                }
            }
        } finally {
            // A cancel request could hit the connection's next statement, and a block is short.
            while (copy.isActive()) {
                copy.readFromCopy();
            }
        }
    }

    /** An update of a {@code keys} table has no images to name its columns, so its shape does. */
    Fields fieldsOf(StoredEntry entry) {
        var columns = entry.op == Op.UPDATE.code() ? shapeColumns.get(entry.shapeId) : null;
        return new Fields(entry, Cells.of(entry, columns));
    }

    /** Adds an entry to its segment's hash. */
    void hash(Fields fields, Segment segment) {
        var entry = fields.entry;
        // A ddl entry outlives its commit's row.
        var commit = entry.isDdl() ? EntryHasher.Commit.NONE : commitOf(entry).orElse(EntryHasher.Commit.NONE);
        var erased = redactionsOf(entry);
        segment.add(
                fields,
                commit,
                fieldSalts(fields, segment),
                erased.isEmpty()
                        ? Map.of()
                        : erased.stream().collect(Collectors.toMap(Redaction::field, Redaction::commitment)));
    }

    byte[] fieldSalts(Fields fields, Segment segment) {
        byte[] kept = keptSalts.get(fields.entry.place);
        return kept == null ? segment.fieldSalts(fields) : Arrays.copyOf(kept, fields.count * EntryHasher.SALT_BYTES);
    }

    Optional<EntryHasher.Commit> commitOf(StoredEntry entry) {
        return Optional.ofNullable(commits.get(entry.place.version()));
    }

    List<Redaction> redactionsOf(StoredEntry entry) {
        return redactions.getOrDefault(entry.place, List.of());
    }

    Set<Long> erasureLinks() {
        return redactions.values().stream()
                .flatMap(List::stream)
                .map(Redaction::link)
                .collect(Collectors.toSet());
    }

    private void loadShapes(String condition, Object... params) throws SQLException {
        Sql.forEach(
                connection,
                """
                select id, array(select jsonb_path_query(body, '$.columns[*] ? (@.captured == true).name') #>> '{}')
                  from tidemark.shape where %s""".formatted(condition),
                row -> shapeColumns.put(
                        row.getInt(1), rowOf((String[]) row.getArray(2).getArray())),
                params);
    }

    /** COPY takes no parameters, and these are only numbers. */
    private String range() {
        return LogSql.between(block.after(), block.until());
    }

    private static JsonRow rowOf(String[] names) {
        var row = new JsonBuffer().append('{');
        for (var name : names) {
            (row.size() == 1 ? row : row.append(','))
                    .appendString(String.valueOf(name))
                    .append(':')
                    .appendNull();
        }
        return JsonRow.of(row.append('}').toByteArray());
    }

    private static EntryHasher.Commit commit(ResultSet row) throws SQLException {
        return new EntryHasher.Commit(
                Times.micros(Sql.instant(row, "committed_at")),
                Times.micros(Sql.instant(row, "sealed_at")),
                row.getInt("entries"));
    }
}

package dev.tidemark.log.write;

import dev.tidemark.db.Sha256;
import dev.tidemark.db.Sql;
import dev.tidemark.log.write.NewEntry.Part;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each large value of a row once in {@code tidemark.log_value}, however many entries hold it. Pointing to the entry
 * that first held it would break when that one is purged or erased. Readers use {@code tidemark.assembled_log}.
 */
public final class LargeValues {
    /** What the log stores of an entry's two images, and its {@code large_parts}. */
    record Stored(Part before, Part after, @Nullable String largeParts) {}

    /** For SQL on the log: how many bytes were cut out of an entry. */
    public static final String BYTES = "coalesce((large_parts ->> 'bytes')::integer, 0)";

    /** A value is large above this. Readers fetch such entries one by one anyway. */
    public static final int SMALL_BYTES = 8192;

    private static final int MAX_PENDING = 10_000;

    /** The values that this transaction has locked, each with the newest version that holds it. */
    private final Map<UUID, Long> pending = new HashMap<>();

    /** Without it, whoever may call {@code tidemark.assembled} could test a guess of a value. */
    private byte @Nullable [] salt;

    private long cutBytes;

    /** Deletes the table's values whose last entry is at or before the version. */
    static void purge(Connection connection, int tableId, long version) throws SQLException {
        Sql.update(
                connection,
                "delete from tidemark.log_value where table_id = ? and last_version <= ?",
                tableId,
                version);
    }

    /**
     * After an erasure from these rows and whole tables, deletes the values that no entry holds any longer. The test of
     * the version spares one that the sealer has just used again, in an entry that the caller cannot see. The sealer
     * waits for the caller if it needs one of them, so call this last, and wait for no round afterwards.
     */
    public static void dropUnused(Connection connection, Collection<UUID> rowIds, Collection<Integer> tableIds)
            throws SQLException {
        Sql.update(connection, """
                with stored as (select id, row_id from tidemark.log_value where row_id = any (?::uuid[])
                                union
                                select id, row_id from tidemark.log_value where table_id = any (?::integer[]))
                delete from tidemark.log_value
                 where id = any (array(
                         select id from stored
                         except
                         select (cut ->> 1)::uuid
                           from tidemark.log, jsonb_array_elements(
                                  coalesce(large_parts -> 'before', '[]') || coalesce(large_parts -> 'after', '[]')) cut
                          where row_id = any (array(select distinct row_id from stored))
                            and row_id is not null and large_parts is not null))
                   and last_version <= (select max(version) from tidemark.commit)""", rowIds.toArray(UUID[]::new), tableIds.toArray(Integer[]::new));
    }

    /** A row without a key has nothing to tie its values to. */
    static boolean concern(NewEntry entry) {
        return entry.rowId() != null
                && Math.max(entry.before().length(), entry.after().length()) > SMALL_BYTES;
    }

    Stored store(Connection connection, NewEntry entry, long version) throws SQLException {
        var members = new StringJoiner(",", "{", "}");
        cutBytes = 0;
        Part before = cutOut(connection, entry, version, "before", members);
        Part after = cutOut(connection, entry, version, "after", members);
        if (pending.size() >= MAX_PENDING) {
            flush(connection);
        }
        return new Stored(
                before,
                after,
                cutBytes == 0 ? null : members.add("\"bytes\":" + cutBytes).toString());
    }

    /** Updating a value's row for each entry would be quadratic in a round with many of them. */
    void flush(Connection connection) throws SQLException {
        var used = List.copyOf(pending.entrySet());
        Sql.update(
                connection,
                """
                update tidemark.log_value set last_version = used.version
                  from unnest(?::uuid[], ?) used (id, version)
                 where log_value.id = used.id and last_version < used.version""",
                used.stream().map(Map.Entry::getKey).toArray(UUID[]::new),
                used.stream().mapToLong(Map.Entry::getValue).toArray());
        pending.clear();
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    /** Takes out the large values that lie wholly within the part, and lists the cuts as a member. */
    private Part cutOut(Connection connection, NewEntry entry, long version, String image, StringJoiner members)
            throws SQLException {
        boolean isOld = image.equals("before");
        Part part = isOld ? entry.before() : entry.after();
        byte[] json = part.array();
        if (json == null || part.length() <= SMALL_BYTES) {
            return part;
        }
        var row = JsonRow.of(json, 0, isOld ? part.to() + entry.tail() : part.to());
        var cuts = new ArrayList<String>();
        var left = new JsonBuffer();
        int keptTo = part.from();
        for (int member = 0; member < row.size(); member++) {
            var value = new Part(json, row.valueFrom(member), row.valueTo(member));
            if (value.length() > SMALL_BYTES && value.from() >= part.from() && value.to() <= part.to()) {
                left.append(json, keptTo, value.from());
                cuts.add("[" + left.size() + ",\"" + keep(connection, entry, value, version) + "\"]");
                cutBytes += value.length();
                keptTo = value.to();
            }
        }
        if (cuts.isEmpty()) {
            return part;
        }
        members.add("\"" + image + "\":" + cuts);
        return Part.of(left.append(json, keptTo, part.to()).toByteArray());
    }

    /** The update locks the value, so that no purge or erasure takes it before this entry commits. */
    private UUID keep(Connection connection, NewEntry entry, Part value, long version) throws SQLException {
        UUID rowId = Objects.requireNonNull(entry.rowId());
        byte[] json = Objects.requireNonNull(value.array());
        if (salt == null) {
            salt = Sql.one(connection, "select tidemark.signature('log_value')", row -> row.getBytes(1));
        }
        var digest = Sha256.create();
        digest.update(salt);
        digest.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(rowId.getMostSignificantBits())
                .putLong(rowId.getLeastSignificantBits())
                .array());
        digest.update(json, value.from(), value.length());
        var hash = ByteBuffer.wrap(digest.digest());
        var id = new UUID(hash.getLong(), hash.getLong());
        if (pending.put(id, version) == null
                && Sql.update(connection, "update tidemark.log_value set last_version = ? where id = ?", version, id)
                        == 0) {
            try (var insert = Sql.prepare(
                    connection,
                    "insert into tidemark.log_value values (?, ?, ?, ?, ?)",
                    id,
                    entry.shape().tableId(),
                    rowId,
                    version)) {
                insert.setBinaryStream(5, new ByteArrayInputStream(json, value.from(), value.length()), value.length());
                insert.execute();
            }
        }
        return id;
    }
}

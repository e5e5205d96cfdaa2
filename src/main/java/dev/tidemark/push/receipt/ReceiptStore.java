package dev.tidemark.push.receipt;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import dev.tidemark.push.message.CallResult;
import dev.tidemark.rows.Pipeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.util.PGobject;

/** The table that makes a push idempotent. */
public final class ReceiptStore {
    /** Holds the result as a string, since a document may be deeper than the parser would read back. */
    private record KeptCall(int mutation, String result) {}

    /** Stands for whatever rows a function's result came from, so that every erasure clears it. No table has id 0. */
    private static final UUID ANY_ROW = new UUID(0, 0);

    private static final String FORGET =
            "update tidemark.push_receipt set body = null, result = null, calls = null, row_ids = '{}'";

    private ReceiptStore() {}

    public static Map<UUID, Receipt> find(Connection connection, Collection<UUID> ids) throws SQLException {
        return toMap(Sql.list(
                connection,
                "select id, body, version from tidemark.push_receipt where id = any (?)",
                row -> Map.entry(
                        row.getObject(1, UUID.class),
                        new Receipt(row.getObject(2, UUID.class), row.getObject(3, Long.class))),
                (Object) ids.toArray(UUID[]::new)));
    }

    /** Also renews the receipt. A device that lost the first answer counts on it from the day of this one. */
    public static Receipt.KeptAnswer answer(Connection connection, UUID id) throws SQLException {
        return Sql.first(
                        connection,
                        """
                        with renewed as (
                          update tidemark.push_receipt set repeated_at = now()
                           where id = ? and coalesce(repeated_at, applied_at) < now() - interval '1 day')
                        select result, coalesce(calls, '[]') from tidemark.push_receipt where id = ? and result is not null""",
                        row -> new Receipt.KeptAnswer(
                                List.of(StoredJson.read(row.getString(1), Receipt.KeptRow[].class)),
                                Stream.of(StoredJson.read(row.getString(2), KeptCall[].class))
                                        .map(kept -> new CallResult(kept.mutation(), kept.result()))
                                        .toList()),
                        id,
                        id)
                .orElse(new Receipt.KeptAnswer(List.of(), List.of()));
    }

    /**
     * Fails with a unique violation, after waiting for it if need be, if another request applied the transaction.
     *
     * @param tableIds the tables whose purge clears the answer
     */
    public static void add(
            Pipeline pipeline, UUID id, UUID body, Set<UUID> rowIds, Set<Integer> tableIds, Receipt.KeptAnswer answer)
            throws SQLException {
        boolean hasResults =
                answer.calls().stream().anyMatch(call -> !call.result().equals("null"));
        pipeline.execute(
                "insert into tidemark.push_receipt (id, body, row_ids, table_ids, result, calls) values (?, ?, ?, ?, ?, ?)",
                id,
                body,
                array(
                        hasResults
                                ? Stream.concat(rowIds.stream(), Stream.of(ANY_ROW))
                                        .toList()
                                : rowIds),
                array(tableIds),
                StoredJson.write(answer.rows()),
                Pipeline.untyped(
                        answer.calls().isEmpty()
                                ? null
                                : StoredJson.write(answer.calls().stream()
                                        .map(call -> new KeptCall(call.mutation(), call.result()))
                                        .toList())));
    }

    /** Gives a version to each receipt that has none, in a commit that waits for the disk. Returns their versions. */
    public static Map<UUID, Long> confirm(Connection connection, Set<UUID> ids, long version) throws SQLException {
        var pipeline = new Pipeline(connection);
        pipeline.execute("begin isolation level read committed");
        pipeline.execute("""
                select pg_catalog.set_config('synchronous_commit', 'on', true)
                 where pg_catalog.current_setting('synchronous_commit') = 'off'""");
        var versions = pipeline.query(
                """
                update tidemark.push_receipt set version = coalesce(version, ?)
                 where id in (select id from tidemark.push_receipt where id = any (?) order by id for no key update)
                returning id, version""",
                row -> Map.entry(row.getObject(1, UUID.class), row.getLong(2)),
                List.of(version, ids.toArray(UUID[]::new)));
        pipeline.execute("commit");
        pipeline.send();
        return toMap(versions.all());
    }

    /** The body's digest goes too, since it would confirm a guess at an erased value. */
    static void erase(Connection connection, Set<UUID> rowIds) throws SQLException {
        Sql.update(connection, FORGET + " where row_ids && ?", (Object) rowIds.toArray(UUID[]::new));
        Sql.update(
                connection,
                "update tidemark.push_receipt set calls = null, row_ids = array_remove(row_ids, ?) where row_ids @> array[?]",
                ANY_ROW,
                ANY_ROW);
    }

    static void eraseTable(Connection connection, int tableId) throws SQLException {
        Sql.update(connection, FORGET + " where ? = any (table_ids)", tableId);
    }

    /**
     * Among the receipts that follow an id, deletes the old ones and empties those whose rows have left the log.
     *
     * @return the last id looked at; empty at the end of the table
     */
    public static Optional<UUID> sweep(Connection connection, UUID after, Instant appliedBefore) throws SQLException {
        return Sql.first(connection, """
                with batch as (
                  select id, coalesce(repeated_at, applied_at) < ? as old from tidemark.push_receipt
                   where id > ? order by id limit 10000),
                deleted as (
                  delete from tidemark.push_receipt where id = any (array(select id from batch where old))),
                emptied as (
                  update tidemark.push_receipt r set result = null, calls = null
                   where id = any (array(select id from batch where not old)) and result is not null
                     and exists (select from tidemark.horizon h
                                  where h.table_id = any (r.table_ids) and h.committed_at >= r.applied_at))
                select id from batch order by id desc limit 1""", row -> row.getObject(1, UUID.class), appliedBefore, after);
    }

    /** Untyped, so that PostgreSQL reads it as the column's type with no cast. */
    private static PGobject array(Collection<?> elements) throws SQLException {
        var literal = new StringJoiner(",", "{", "}");
        elements.forEach(element -> literal.add(element.toString()));
        return Pipeline.untyped(literal.toString());
    }

    private static <V> Map<UUID, V> toMap(List<Map.Entry<UUID, V>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}

package dev.tidemark.log.count;

import dev.tidemark.catalog.Shapes;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.Times;
import dev.tidemark.log.archive.ArchivedCommits;
import dev.tidemark.log.store.LogSql;
import dev.tidemark.log.token.Coverage;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds transactions and sums them up. A large one costs no more than a small one. */
public final class TransactionStore {
    /** One transaction's entries by table, and the position of the first. */
    private static final class Sums {
        final Map<TableName, Counts> byTable = new TreeMap<>(Comparator.comparing(TableName::toString));
        int firstPosition = Integer.MAX_VALUE;
    }

    private static final int MAX_PAGE_CHARS = 4 << 20;
    private static final int AUTHORS_PER_FETCH = 25;

    private TransactionStore() {}

    public static Optional<Instant> firstTime(Connection connection, Coverage coverage, Visible visible, Span span)
            throws SQLException {
        var first = versions(connection, coverage, visible, span, null, false, 1);
        return first.isEmpty()
                ? Optional.empty()
                : commitAtOrBefore(connection, first.get(0)).map(Mark::committedAt);
    }

    public static Optional<Mark> commitAtOrBefore(Connection connection, long version) throws SQLException {
        Mark inDatabase = Sql.first(
                        connection,
                        "select version, committed_at from tidemark.commit where version <= ? order by version desc limit 1",
                        LogSql::endOfCommit,
                        version)
                .orElse(Mark.ORIGIN);
        return Optional.of(inDatabase.max(ArchivedCommits.atOrBefore(connection, version)))
                .filter(commit -> commit.version() > 0);
    }

    /** The place before a transaction's first entry. */
    public static Mark startOf(Mark commit) {
        return new Mark(new Position(commit.version(), -1), commit.committedMicros());
    }

    /** Reads a few entries at a time, and jumps over the rest of the last one's transaction. */
    public static List<Long> versions(
            Connection connection,
            Coverage coverage,
            Visible visible,
            Span span,
            @Nullable String actor,
            boolean descending,
            int limit)
            throws SQLException {
        var tableIds = coverage.tableIdsAfter(Position.endOf(span.after()));
        String direction = descending ? " desc" : "";
        String source;
        List<Object> filter;
        if (actor != null) {
            source = entries(LogSql.BY_ACTOR, "left(actor, 128)" + direction + ", ", visible, direction, limit);
            filter = List.of(actor, actor);
        } else if (tableIds != null) {
            source = "select version from unnest(?::integer[]) asked (id), lateral ("
                    + entries(
                            "table_id = any (array[asked.id])",
                            "table_id" + direction + ", ",
                            visible,
                            direction,
                            limit)
                    + ") each order by version" + direction + " limit " + limit;
            filter = List.of((Object) tableIds.toArray(Integer[]::new));
        } else if (visible.crossesHorizon()) {
            source = entries("true", "", visible, direction, limit);
            filter = List.of();
        } else {
            // The entries of an erasure have a commit to themselves, so its first entry tells.
            source = """
                    select version from tidemark.commit c where version > ? and version <= ? and entries > 0
                       and (select op from tidemark.log where version = c.version and position = 0) is distinct from 'E'
                     order by version%s limit %s""".formatted(direction, limit);
            filter = List.of();
        }
        var versions = new ArrayList<Long>();
        var rest = span;
        while (versions.size() < limit) {
            var found = Sql.list(
                    connection,
                    source,
                    row -> row.getLong(1),
                    Stream.concat(filter.stream(), Stream.of(rest.after(), rest.until()))
                            .toArray());
            found.stream().distinct().limit(limit - versions.size()).forEach(versions::add);
            if (found.size() < limit) {
                break;
            }
            long last = found.get(limit - 1);
            rest = descending ? new Span(rest.after(), last - 1) : new Span(last, rest.until());
        }
        return versions;
    }

    /**
     * In the order given. Stops early if their contexts are large.
     *
     * @param authors by version, the position of the entry that tells who and why, if not the first
     */
    public static List<Transaction> describe(
            Connection connection,
            Shapes shapes,
            Coverage coverage,
            Visible visible,
            List<Long> versions,
            @Nullable String actor,
            Map<Long, Integer> authors)
            throws SQLException {
        var sums = sums(connection, shapes, visible, versions);
        var known = versions.stream().filter(sums::containsKey).toList();
        var params = new ArrayList<Object>();
        params.add(known.toArray(Long[]::new));
        params.add(known.stream()
                .mapToInt(version ->
                        authors.getOrDefault(version, Objects.requireNonNull(sums.get(version)).firstPosition))
                .toArray());
        if (actor != null) {
            Collections.addAll(params, actor, actor);
        }
        String author = actor == null
                ? "position = asked.first"
                : LogSql.BY_ACTOR + " and " + visible.entries() + " order by left(actor, 128), version, position";
        var transactions = new ArrayList<Transaction>();
        try (var statement = Sql.prepare(connection, """
                select asked.v as version, author.*, (select sealed_at from tidemark.commit where version = asked.v)
                  from unnest(?::bigint[], ?::integer[]) with ordinality asked (v, first, place),
                       lateral (select committed_at, actor, convert_from(context, 'UTF8') as context, db_user, db_role
                                  from tidemark.log where version = asked.v and %s limit 1) author
                 order by asked.place""".formatted(author), params.toArray())) {
            statement.setFetchSize(AUTHORS_PER_FETCH);
            try (var rows = statement.executeQuery()) {
                long chars = 0;
                while (chars < MAX_PAGE_CHARS && rows.next()) {
                    var transaction =
                            transaction(rows, coverage, Objects.requireNonNull(sums.get(rows.getLong("version"))));
                    transactions.add(transaction);
                    chars += Objects.toString(transaction.context()).length()
                            + Objects.toString(transaction.actor()).length();
                }
            }
        }
        return transactions;
    }

    private static String entries(String filter, String leadingOrder, Visible visible, String direction, int limit) {
        return "select version from tidemark.log where " + filter + " and version > ? and version <= ? and "
                + visible.entries() + " order by " + leadingOrder + "version" + direction + ", position" + direction
                + " limit " + limit;
    }

    private static Map<Long, Sums> sums(Connection connection, Shapes shapes, Visible visible, List<Long> versions)
            throws SQLException {
        var sums = new HashMap<Long, Sums>();
        Sql.forEach(
                connection,
                """
                        select asked.v, part.*
                          from unnest(?::bigint[]) asked (v),
                               lateral (select exists (select from tidemark.tally
                                                        where first_version = asked.v and last_version = asked.v)
                                         offset 0) tallied (yes),
                               lateral (select table_id, shape_id, op, entries, first_position from tidemark.tally
                                         where tallied.yes and first_version = asked.v
                                        union all
                                        select table_id, shape_id, op, count(*), min(position)
                                          from (select table_id, shape_id, op, position from tidemark.log
                                                 where not tallied.yes and version = any (array[asked.v])
                                                 order by version, position offset 0) entry
                                         group by table_id, shape_id, op) part
                         where %s and (op = 'S' or asked.v > coalesce(
                                 (select version from tidemark.database_horizon where table_id = part.table_id), 0))""".formatted(visible.granted()),
                row -> {
                    var sum = sums.computeIfAbsent(row.getLong("v"), version -> new Sums());
                    sum.byTable
                            .computeIfAbsent(
                                    shapes.byId(connection, row.getInt("shape_id"))
                                            .name(),
                                    name -> new Counts())
                            .add(row.getString("op"), row.getLong("entries"));
                    sum.firstPosition = Math.min(sum.firstPosition, row.getInt("first_position"));
                },
                (Object) versions.toArray(Long[]::new));
        return sums;
    }

    private static Transaction transaction(ResultSet row, Coverage coverage, Sums sums) throws SQLException {
        var committedAt = Sql.instant(row, "committed_at");
        var end = Mark.endOf(row.getLong("version"), committedAt);
        return new Transaction(
                end.version(),
                Times.format(committedAt),
                Times.format(row.getObject("sealed_at") == null ? committedAt : Sql.instant(row, "sealed_at")),
                row.getString("actor"),
                row.getString("context"),
                row.getString("db_user"),
                row.getString("db_role"),
                sums.byTable.values().stream().mapToLong(Counts::total).sum(),
                sums.byTable.entrySet().stream()
                        .map(table -> new Transaction.TableCounts(
                                table.getKey(), table.getValue().perOp()))
                        .toList(),
                coverage.token(startOf(end)).toString(),
                coverage.token(end).toString(),
                null);
    }
}

package dev.tidemark.feed.changes;

import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.Lineage;
import dev.tidemark.log.search.InterleavedEntries;
import dev.tidemark.log.search.RowSetScan;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.Scope;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.related.ForeignKey;
import dev.tidemark.rows.related.NamedRows;
import dev.tidemark.rows.related.RelatedRows;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entries of one row and of the rows that refer to it, with the truncates and resets of their tables. */
final class RelatedEntries implements RowSet {
    /** Looks for the rows. */
    @Singleton
    static class Finder {
        private final NamedRows named;
        private final RelatedRows related;

        Finder(NamedRows named, RelatedRows related) {
            this.named = named;
            this.related = related;
        }

        /** Blocks. */
        RelatedEntries find(Coverage asked, @Nullable String key) {
            if (key == null
                    || asked.scope().kind() != Scope.Kind.TABLES
                    || asked.tables().size() != 1) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST, "related needs a row to start from.", "Give table once, and key.");
            }
            Table table = asked.tables().iterator().next();
            var keys = related.foreignKeys(asked.catalog()).stream()
                    .filter(foreign -> foreign.isShownTo(asked.grant()))
                    .toList();
            var rows = new ArrayList<>(named.find(table, List.of(TypedKey.parse(table, key)), Long.MAX_VALUE)
                    .byTable());
            rows.addAll(related.from(List.copyOf(rows), keys));
            return new RelatedEntries(reachable(table, keys), rows);
        }

        /** Also those in which no row was found, since a gap of theirs may hide one. */
        private static Set<TableName> reachable(Table start, List<ForeignKey> keys) {
            var names = new LinkedHashSet<>(List.of(start.name()));
            for (int known = 0; known < names.size(); ) {
                known = names.size();
                keys.stream()
                        .filter(key -> names.contains(key.parent().name()))
                        .forEach(key -> names.add(key.child().name()));
            }
            return names;
        }
    }

    private final Set<TableName> tables;
    private final Map<UUID, List<Lineage.Stretch>> stretches;
    private final Set<Position> keyless;

    private RelatedEntries(Set<TableName> tables, List<FoundRows> found) {
        this.tables = tables;
        stretches = found.stream()
                .flatMap(rows -> rows.stretches().stream())
                .collect(Collectors.groupingBy(Lineage.Stretch::rowId));
        keyless = found.stream()
                .flatMap(rows -> rows.keyless().stream())
                .map(FoundRows.Keyless::at)
                .collect(Collectors.toSet());
    }

    /** Tokens stay those of the table that was asked for, so that a new foreign key spoils none. */
    @Override
    public Coverage widen(Coverage asked) {
        var all = Coverage.tables(tables, asked.catalog(), asked.caller());
        return new Coverage(asked.scope(), asked.grant(), all.tables(), all.departed());
    }

    @Override
    public Entries open(LogStore log, Connection connection, LogQuery range) throws SQLException {
        return InterleavedEntries.of(
                List.of(
                        RowSetScan.open(log, connection, range, stretches.keySet(), keyless),
                        log.open(connection, range.events())),
                range.descending());
    }

    /** A key may have been another row's before, or afterwards. */
    @Override
    public boolean test(Entry entry) {
        if (!entry.op().changesOneRow()) {
            return EntryFilter.concernsEveryRow(entry);
        }
        return keyless.contains(entry.at())
                || stretches.getOrDefault(entry.rowId(), List.of()).stream()
                        .anyMatch(row ->
                                entry.at().isAfter(row.after()) && !entry.at().isAfter(row.until()));
    }
}

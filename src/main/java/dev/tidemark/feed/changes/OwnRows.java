package dev.tidemark.feed.changes;

import dev.tidemark.auth.Caller;
import dev.tidemark.auth.Role;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.listing.ChangeQuery;
import dev.tidemark.feed.listing.Listings;
import dev.tidemark.feed.listing.ScopeParameters;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.key.ColumnValues;
import dev.tidemark.log.key.RowId;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.log.store.Sieve;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowFilter;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rows.TableChangedException;
import dev.tidemark.rows.TypedKeys;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.TableRule;
import dev.tidemark.value.json.JsonRow;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** Decides whether a caller may read a row's history through a collection. */
@Singleton
class OwnRows {
    /** The row, and the head and scope to read it in. */
    record Admitted(Listings.View view, OwnRow row) {}

    private final Sealer sealer;
    private final CollectionCache collections;
    private final LiveRows liveRows;
    private final LogStore log;

    OwnRows(Sealer sealer, CollectionCache collections, LiveRows liveRows, LogStore log) {
        this.sealer = sealer;
        this.collections = collections;
        this.liveRows = liveRows;
        this.log = log;
    }

    /** Whether a request is for this. It is the only one that an end user may make. */
    static boolean isAskedFor(Caller caller, ScopeParameters scope, ChangeQuery query) {
        boolean asked = scope.collection() != null
                && scope.table().size() == 1
                && scope.schema() == null
                && query.filters().key() != null;
        boolean plain = query.search().isEmpty() && query.filters().column() == null && !query.related();
        if ((asked || caller.role() == Role.USER) && !(asked && plain)) {
            throw new ApiException(
                    caller.role() == Role.USER ? ErrorCode.FORBIDDEN : ErrorCode.INVALID_REQUEST,
                    "Through a collection's rules, only one row's history can be read.",
                    "Give collection, table and key, and no filter but op and actor.");
        }
        return asked;
    }

    /** Blocks. */
    Admitted admit(Caller caller, ScopeParameters scope, ChangeQuery query) {
        Head head = sealer.awaitSettled(query.range().settleUntil());
        var collection = collections.await(head).require(Objects.requireNonNull(scope.collection()));
        var name = TableName.parse(scope.table().get(0));
        RuledTable ruled = head.catalog()
                .find(name)
                .flatMap(table -> collection.ruledTable(table.id()))
                .filter(table -> table.rules().stream().anyMatch(TableRule::history))
                .orElseThrow(() -> noHistory(name))
                .bind(caller);
        Table table = ruled.table();
        // The rule decides for an end user. A key must be one that may read the table.
        Caller reader = caller.role() == Role.USER ? Caller.admin(caller.name()) : caller;
        var coverage = Coverage.tables(List.of(name), head.catalog(), reader);
        var given = JsonRow.of(TypedKey.parse(
                ruled.deviceShape(), Objects.requireNonNull(query.filters().key())));
        byte[] key = ColumnValues.toObject(
                table.shape().keyColumns(), column -> Objects.requireNonNull(given.raw(ruled.nameOf(column))));
        for (TableRule rule : ruled.rules()) {
            var where = rule.where().sql(RowFilter.ALIAS);
            var visible = new RowQuery(table.shape(), List.of(), new RowFilter(where.text(), where.params()));
            var live = TypedKeys.findAny(liveRows, visible, List.of(key));
            if (live.isPresent()) {
                if (caller.role() == Role.USER && !rule.history()) {
                    throw noHistory(name);
                }
                UUID rowId = RowId.of(table.id(), live.get().key());
                return new Admitted(new Listings.View(head, coverage), sinceItsStart(head, rule, rowId));
            }
        }
        throw new ApiException(
                ErrorCode.NOT_FOUND, name + " has no row with this key that you may see.", "Check the key.");
    }

    /**
     * Before its insert, the key may have been a stranger's row's. That row may even have gone only after the head, so
     * this looks as far as a head that is later than the look at the table.
     */
    private OwnRow sinceItsStart(Head head, TableRule rule, UUID rowId) {
        Table table = rule.table();
        Head later = sealer.awaitFresh();
        if (later.catalog()
                        .byId(table.id())
                        .filter(now -> now.shape().id() == table.shape().id())
                        .isEmpty()
                || !later.incarnation().equals(head.incarnation())) {
            throw new TableChangedException(table.name());
        }
        var all = LogQuery.of(List.of(table.id()), Position.ORIGIN, Position.endOf(later.version()))
                .newestFirst();
        var comingsAndGoings = all.ofRows(List.of(rowId)).through(new Sieve(Set.of(Op.INSERT, Op.DELETE), List.of()));
        var columnResets = new ArrayList<Entry>();
        Position start = log.snapshot(connection -> {
            try (var entries = log.openBoth(
                    connection, comingsAndGoings.expecting(2), all.events().expecting(8))) {
                for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                    if (entry.op() == Op.INSERT) {
                        return entry.mark().previous().position();
                    } else if (entry.resetsColumns()) {
                        columnResets.add(entry);
                    } else if (mayEndRow(entry)) {
                        return entry.at();
                    }
                }
                return Position.ORIGIN;
            }
        });
        return new OwnRow(rule, rowId, start, columnResets);
    }

    /** Across a reset of the table, a key may have passed to another row with no delete or insert in the log. */
    private static boolean mayEndRow(Entry entry) {
        return entry.op() == Op.DELETE
                || entry.op() == Op.TRUNCATE
                || (entry.breaksHistory()
                        && !ResetReason.OPTIONS_CHANGED.label().equals(entry.reason()));
    }

    private static ApiException noHistory(TableName table) {
        return new ApiException(
                ErrorCode.FORBIDDEN,
                "The collection does not show the history of this row of " + table + ".",
                "An admin can set \"history\": true in the table's rule.");
    }
}

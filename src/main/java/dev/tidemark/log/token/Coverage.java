package dev.tidemark.log.token;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Horizon;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a scope stands for in one catalog, as far as one caller may read them.
 *
 * @param departed by table id, the tables that are not among {@code tables} because they have left the scope's schema,
 *     or because one of those took their name
 */
public record Coverage(Scope scope, Grant grant, Collection<Table> tables, Map<Integer, Departure> departed) {
    private Coverage(Scope scope, Grant grant, Collection<Table> tables) {
        this(scope, grant, tables, Map.of());
    }

    /** A restricted auditor gets the tables that its key grants. */
    public static Coverage database(Catalog catalog, Caller caller) {
        var grant = Grant.of(caller, catalog);
        return new Coverage(Scope.DATABASE, grant, readable(catalog.tables(), grant));
    }

    /** The tables that are or were in the schema. A restricted auditor gets those that its key grants. */
    public static Coverage schema(String schema, List<Departure> departures, Catalog catalog, Caller caller) {
        var grant = Grant.of(caller, catalog);
        if (!grant.reachesInto(schema)) {
            throw forbidden("the schema " + Identifier.display(schema));
        }
        var tables = catalog.tables().stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
        var departed = departures.stream()
                .filter(departure -> departure.formerName().schema().equals(schema))
                .filter(departure -> tables.stream().noneMatch(table -> table.id() == departure.tableId()))
                .toList();
        if (tables.isEmpty() && departed.isEmpty() && !catalog.schemas().containsKey(schema)) {
            throw new ApiException(
                    ErrorCode.TABLE_NOT_TRACKED,
                    "No table of the schema " + Identifier.display(schema) + " is tracked.",
                    "Check the name against GET /v1/tables, or track it with PUT /v1/schemas/{schema}.");
        }
        var granted = departed.stream()
                .filter(departure -> grant.covers(departure.tableId(), departure.formerName()))
                .collect(Collectors.toMap(Departure::tableId, departure -> departure));
        return new Coverage(Scope.schema(schema), grant, readable(tables, grant), granted);
    }

    public static Coverage tables(Collection<TableName> names, Catalog catalog, Caller caller) {
        var grant = Grant.of(caller, catalog);
        // Access comes first, so that a refusal does not tell which other tables are tracked.
        for (var name : names) {
            if (!grant.covers(name)) {
                throw forbidden(name.toString());
            }
        }
        var tables = names.stream().distinct().map(catalog::require).toList();
        var replaced = predecessors(catalog, tables)
                .filter(departure -> grant.covers(departure.tableId(), departure.formerName()))
                .collect(Collectors.toMap(
                        Departure::tableId,
                        departure -> departure,
                        BinaryOperator.maxBy(Comparator.comparing(
                                departure -> departure.mark().position()))));
        return new Coverage(Scope.tables(tables), grant, tables, replaced);
    }

    private static Stream<Departure> predecessors(Catalog catalog, List<Table> tables) {
        return tables.stream()
                .flatMap(table -> catalog.predecessorsOf(table).stream())
                .filter(predecessor -> tables.stream().noneMatch(table -> table.id() == predecessor.tableId()))
                .map(Departure::of);
    }

    /** A collection's tables whole, without its rules, for a caller who may read all of them. */
    public static Coverage collection(String name, Collection<Table> tables, Catalog catalog, Caller caller) {
        var grant = Grant.of(caller, catalog);
        if (readable(tables, grant).size() < tables.size()) {
            throw forbidden("every table of the collection " + name);
        }
        return new Coverage(Scope.collection(name), grant, tables);
    }

    /** The oldest valid token of one table's scope. */
    public static String minToken(Catalog catalog, Table table) {
        Mark horizon = horizonOf(catalog, List.of(table), predecessors(catalog, List.of(table)));
        return Token.at(catalog, Scope.tables(List.of(table)), horizon).toString();
    }

    public Catalog catalog() {
        return grant.catalog();
    }

    public Caller caller() {
        return grant.caller();
    }

    /** The tables that are in the scope now. Null stands for every table. */
    public @Nullable List<Integer> tableIds() {
        return scope.kind() == Scope.Kind.DATABASE && caller().unrestricted()
                ? null
                : tables.stream().map(Table::id).toList();
    }

    /** For a {@link LogQuery} that starts there: also the tables that left the scope later. */
    public @Nullable List<Integer> tableIdsAfter(Position start) {
        var present = tableIds();
        if (present == null || departed.isEmpty()) {
            return present;
        }
        var leftLater = departed.values().stream()
                .filter(departure -> departure.mark().position().isAfter(start))
                .map(Departure::tableId);
        return Stream.concat(present.stream(), leftLater).toList();
    }

    /** Whether this is the entry that moved its table out of the scope's schema. */
    public boolean endsWith(Entry entry) {
        var departure = departed.get(entry.tableId());
        return departure != null
                && scope.kind() == Scope.Kind.SCHEMA
                && departure.mark().position().equals(entry.at());
    }

    /** Whether an entry of one of the scope's tables belongs to the scope, and the caller may read it. */
    public boolean shows(Entry entry) {
        var departure = departed.isEmpty() ? null : departed.get(entry.tableId());
        return (departure == null || departure.mark().isAfter(entry.mark()))
                ? grants(entry.tableId(), entry.shape().name())
                : endsWith(entry);
    }

    /** See {@link Grant#covers(int, TableName)}. */
    public boolean grants(int tableId, TableName nameThen) {
        return grant.covers(tableId, nameThen);
    }

    /** As of the catalog. A read checks again in its own snapshot, through {@link History}. */
    public Mark horizon() {
        return horizonOf(catalog(), tables, departed.values().stream());
    }

    private static Mark horizonOf(Catalog catalog, Collection<Table> tables, Stream<Departure> departures) {
        var ofDeparted = departures.flatMap(departure ->
                catalog.byId(departure.tableId()).stream().map(table -> departure.limit(markOf(table.horizon()))));
        return Stream.concat(tables.stream().map(table -> markOf(table.horizon())), ofDeparted)
                .reduce(Mark.ORIGIN, Mark::max);
    }

    public Token token(Mark mark) {
        return Token.at(catalog(), scope, mark);
    }

    private static Mark markOf(Horizon horizon) {
        return Mark.endOf(horizon.version(), horizon.committedAt());
    }

    private static Collection<Table> readable(Collection<Table> tables, Grant grant) {
        return grant.caller().unrestricted()
                ? tables
                : tables.stream().filter(grant::covers).toList();
    }

    private static ApiException forbidden(String what) {
        return new ApiException(
                ErrorCode.FORBIDDEN, "This key may not read " + what + ".", "Ask an admin for a key that lists it.");
    }
}

package dev.tidemark.log;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Horizon;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables that a scope stands for in one catalog, as far as one caller may read them. */
public record Coverage(Scope scope, Catalog catalog, Caller caller, Collection<Table> tables) {
    /** A restricted auditor gets the tables that its key grants. */
    public static Coverage database(Catalog catalog, Caller caller) {
        return new Coverage(Scope.DATABASE, catalog, caller, readable(catalog.tables(), caller));
    }

    /** The tables that are in the schema now. A restricted auditor gets those that its key grants. */
    public static Coverage schema(String schema, Catalog catalog, Caller caller) {
        if (!caller.mayReadSchema(schema)
                && caller.tables().stream().noneMatch(table -> table.schema().equals(schema))) {
            throw forbidden("the schema " + Identifier.display(schema));
        }
        var tables = catalog.tables().stream()
                .filter(table -> table.name().schema().equals(schema))
                .toList();
        if (tables.isEmpty() && !catalog.schemas().containsKey(schema)) {
            throw new ApiException(
                    ErrorCode.TABLE_NOT_TRACKED,
                    "No table of the schema " + Identifier.display(schema) + " is tracked.",
                    "Check the name against GET /v1/tables, or track it with PUT /v1/schemas/{schema}.");
        }
        return new Coverage(Scope.schema(schema), catalog, caller, readable(tables, caller));
    }

    public static Coverage tables(Collection<TableName> names, Catalog catalog, Caller caller) {
        // Access comes first, so that a refusal does not tell which other tables are tracked.
        for (var name : names) {
            if (!caller.mayRead(name)) {
                throw forbidden(name.toString());
            }
        }
        var tables = names.stream().distinct().map(catalog::require).toList();
        return new Coverage(Scope.tables(tables), catalog, caller, tables);
    }

    /** A collection's tables whole, without its rules, for a caller who may read all of them. */
    public static Coverage collection(String name, Collection<Table> tables, Catalog catalog, Caller caller) {
        if (readable(tables, caller).size() < tables.size()) {
            throw forbidden("every table of the collection " + name);
        }
        return new Coverage(Scope.collection(name), catalog, caller, tables);
    }

    /** The oldest valid token of one table's scope. */
    public static String minToken(Catalog catalog, Table table) {
        return Token.at(catalog, Scope.tables(List.of(table)), markOf(table.horizon()))
                .toString();
    }

    /** For a {@link LogQuery}: null stands for every table. */
    public @Nullable List<Integer> tableIds() {
        return scope.kind() == Scope.Kind.DATABASE && caller.unrestricted()
                ? null
                : tables.stream().map(Table::id).toList();
    }

    /** A grant is by name, so it does not reach entries made while the table had a name that is not granted. */
    public boolean shows(Entry entry) {
        return caller.mayRead(entry.shape().name());
    }

    /** As of the catalog. A read checks again in its own snapshot, through {@link History}. */
    public Mark horizon() {
        return markOf(tables.stream()
                .map(Table::horizon)
                .max(Comparator.comparingLong(Horizon::version))
                .orElse(Horizon.NOTHING_PURGED));
    }

    public Token token(Mark mark) {
        return Token.at(catalog, scope, mark);
    }

    private static Mark markOf(Horizon horizon) {
        return Mark.endOf(horizon.version(), horizon.committedAt());
    }

    private static Collection<Table> readable(Collection<Table> tables, Caller caller) {
        return caller.unrestricted()
                ? tables
                : tables.stream().filter(table -> caller.mayRead(table.name())).toList();
    }

    private static ApiException forbidden(String what) {
        return new ApiException(
                ErrorCode.FORBIDDEN, "This key may not read " + what + ".", "Ask an admin for a key that lists it.");
    }
}

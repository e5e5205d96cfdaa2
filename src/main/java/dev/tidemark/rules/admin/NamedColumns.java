package dev.tidemark.rules.admin;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.condition.TestedTable;
import dev.tidemark.rules.condition.ValueKind;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks up the names in a rule that is being saved, among a tracked table's present columns. */
record NamedColumns(Table table, Context context) implements TestedTable {
    /**
     * What all the tables of one request share.
     *
     * @param secretsNamed gains, by table id, each named column that is left out only for being secret
     */
    record Context(Catalog catalog, ColumnFacts facts, Map<Integer, Set<String>> secretsNamed) {}

    static NamedColumns of(TableName name, Context context) {
        var table = context.catalog()
                .find(name)
                .filter(Table::isLive)
                .orElseThrow(() -> new MissingNameException(
                        ErrorCode.CONFLICT,
                        name + " is not tracked.",
                        "Track it first with PUT /v1/tables/{table}.",
                        name));
        return new NamedColumns(table.requireKey(), context);
    }

    @Override
    public TableName name() {
        return table.name();
    }

    @Override
    public boolean has(String column) {
        return table.shape().column(column).isPresent();
    }

    @Override
    public Column column(String name) {
        var column = table.shape()
                .column(name)
                .orElseThrow(() -> new MissingNameException(
                        ErrorCode.INVALID_REQUEST,
                        table.name() + " has no column \"" + name + "\".",
                        table.shape().columns().stream()
                                .map(Column::name)
                                .collect(Collectors.joining(", ", "Use one of: ", ".")),
                        null));
        if (table.shape().secretColumns().contains(column)) {
            context.secretsNamed()
                    .computeIfAbsent(table.id(), id -> new HashSet<>())
                    .add(name);
        } else if (!column.captured()) {
            throw new ApiException(
                    ErrorCode.CONFLICT,
                    describe(name) + " is not captured.",
                    "Track the table with that column, or leave it out of the rule.");
        }
        return column;
    }

    @Override
    public Optional<ValueKind> kindOf(Column column) {
        return ValueKind.of(column)
                .or(() -> context.facts()
                        .of(table, column.name())
                        .map(ColumnFactStore.Facts::baseType)
                        .flatMap(base ->
                                base.equals("enum") ? Optional.of(ValueKind.LABEL) : ValueKind.ofTextType(base)));
    }

    @Override
    public Other other(TableName name) {
        var other = of(name, context);
        return new Other(other.table.shape(), other);
    }
}

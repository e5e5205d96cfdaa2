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
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks up the names in a rule that is being saved, among a tracked table's present columns. */
record NamedColumns(Table table, Catalog catalog, ColumnFacts facts) implements TestedTable {
    static NamedColumns of(TableName name, Catalog catalog, ColumnFacts facts) {
        var table = catalog.find(name)
                .filter(Table::isLive)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.CONFLICT, name + " is not tracked.", "Track it first with PUT /v1/tables/{table}."));
        return new NamedColumns(table.requireKey(), catalog, facts);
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
                .orElseThrow(() -> new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        table.name() + " has no column \"" + name + "\".",
                        table.shape().columns().stream()
                                .map(Column::name)
                                .collect(Collectors.joining(", ", "Use one of: ", "."))));
        if (!column.captured()) {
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
                .or(() -> facts.of(table, column.name())
                        .map(ColumnFactStore.Facts::baseType)
                        .flatMap(base ->
                                base.equals("enum") ? Optional.of(ValueKind.LABEL) : ValueKind.ofTextType(base)));
    }

    @Override
    public Other other(TableName name) {
        var other = of(name, catalog, facts);
        return new Other(other.table.shape(), other);
    }
}

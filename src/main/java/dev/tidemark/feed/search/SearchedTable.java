package dev.tidemark.feed.search;

import dev.tidemark.catalog.Column;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rules.condition.TestedTable;
import dev.tidemark.rules.condition.ValueKind;
import java.util.Optional;
import java.util.function.Function;

/** A table whose logged rows are searched. No SQL has to agree, so any type that travels as text compares as text. */
record SearchedTable(TableName name, Function<String, Optional<Column>> columnByName) implements TestedTable {
    @Override
    public boolean has(String column) {
        return columnByName.apply(column).isPresent();
    }

    @Override
    public Column column(String column) {
        return columnByName
                .apply(column)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        name + " has no column \"" + column + "\".",
                        "Spell it as the rows do, without SQL quotes. An excluded column cannot be searched."));
    }

    @Override
    public Optional<ValueKind> kindOf(Column column) {
        return Optional.ofNullable(SummaryValues.kindOf(column));
    }

    @Override
    public Other other(TableName table) {
        throw new ApiException(
                ErrorCode.INVALID_REQUEST,
                "A search cannot read " + table + " with 'in' or 'exists'.",
                "List the values with 'equals'.");
    }
}

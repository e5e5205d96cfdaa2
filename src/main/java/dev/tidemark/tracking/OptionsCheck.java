package dev.tidemark.tracking;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks tracking options against the tables that they are for. A misspelt exclusion would leak its column. */
final class OptionsCheck {
    private OptionsCheck() {}

    /** Returns the options with every name spelt as the table spells it. */
    static TrackingOptions forTable(TrackingOptions asked, Definition table) {
        var columns = table.columns().stream().map(Attribute::name).toList();
        var usableIndexes = table.indexes().stream().filter(Index::identifies).toList();
        String where = table.tableName().toString();
        String key = asked.key() == null
                ? null
                : spell(
                        asked.key(),
                        usableIndexes.stream().map(Index::name).toList(),
                        where,
                        "non-deferrable unique index on non-null columns");
        var options = new TrackingOptions(
                asked.capture(),
                spellColumns(asked.excludeColumns(), columns, where),
                spellColumns(asked.includeColumns(), columns, where),
                key,
                asked.retention(),
                asked.hold());
        usableIndexes.stream()
                .filter(index -> key == null ? index.primary() : index.name().equals(key))
                .flatMap(index -> index.columns().stream())
                .filter(column -> options.excludeColumns() != null && !options.captures(column))
                .findFirst()
                .ifPresent(column -> {
                    throw new ApiException(
                            ErrorCode.INVALID_REQUEST,
                            column + " is part of the key of " + where + ", so it cannot be excluded.",
                            "Name another unique index as \"key\", or capture the column.");
                });
        return options;
    }

    /** A schema's column lists apply to whichever of its tables have such a column, now or later. */
    static TrackingOptions forSchema(TrackingOptions asked, String schema, Collection<String> columns) {
        if (asked.key() != null) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "An index belongs to one table.",
                    "Set \"key\" with PUT /v1/tables/{table}.");
        }
        if (columns.isEmpty()) {
            return asked;
        }
        String where = "the tables of schema " + schema;
        return new TrackingOptions(
                asked.capture(),
                asked.excludeColumns() == null
                        ? null
                        // Each table may spell it in its own case, and all of those are meant.
                        : asked.excludeColumns().stream()
                                .flatMap(name -> alike(name, columns, where, "column").stream())
                                .distinct()
                                .toList(),
                spellColumns(asked.includeColumns(), columns, where),
                null,
                asked.retention(),
                asked.hold());
    }

    private static @Nullable List<String> spellColumns(
            @Nullable List<String> names, Collection<String> known, String where) {
        return names == null
                ? null
                : names.stream()
                        .map(name -> spell(name, known, where, "column"))
                        .distinct()
                        .toList();
    }

    private static String spell(String typed, Collection<String> known, String where, String what) {
        if (known.contains(typed)) {
            return typed;
        }
        var alike = alike(typed, known, where, what);
        if (alike.size() > 1) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "\"" + typed + "\" could be any of " + alike + ".",
                    "Use its exact letter case.");
        }
        return alike.get(0);
    }

    private static List<String> alike(String typed, Collection<String> known, String where, String what) {
        var alike = known.stream()
                .filter(name -> name.equals(typed) || name.equalsIgnoreCase(typed.strip()))
                .toList();
        if (alike.isEmpty()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "There is no " + what + " named \"" + typed + "\" in " + where + ".",
                    known.isEmpty()
                            ? "Create one first."
                            : "Use one of " + known.stream().limit(50).toList() + ".");
        }
        return alike;
    }
}

package dev.tidemark.tracking;

import static dev.tidemark.problem.ApiException.invalid;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TrackingOptions;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a change of options against the tables that it is for. A misspelt exclusion would leak its column. A name that is
 * listed already needs no column, so that the same request still works after a rename or a drop.
 */
enum OptionsCheck {
    OF_A_PUT,
    /** A document is applied before the migrations that it goes with, and holds all the lists that PUTs have added up. */
    OF_A_DOCUMENT;

    /** Returns the patch with every name spelt as the table spells it. */
    OptionsPatch forTable(OptionsPatch patch, TableOptions before, Definition table) {
        TrackingOptions asked = patch.given();
        refuseBothLists(asked);
        requireTableOptions(asked);
        var columns = table.columns().stream().map(Attribute::name).toList();
        String where = table.tableName().toString();
        Function<String, List<String>> column = name -> List.of(spell(name, columns, where, "column"));
        var own = before.own();
        var spelt = asked.withColumns(
                liftingNoneOnAGuess(spellAll(asked.excludeColumns(), own.excludeColumns(), column), before, columns),
                spellAll(asked.includeColumns(), own.includeColumns(), column),
                spellAll(asked.keepColumns(), own.keepColumns(), column));
        if (asked.key() != null && !asked.key().equals(own.key())) {
            var indexes = identifying(table).map(Index::name).toList();
            spelt = spelt.withKey(
                    OF_A_PUT.spell(asked.key(), indexes, where, "non-deferrable unique index on non-null columns"));
        }
        return new OptionsPatch(spelt, patch.cleared());
    }

    /** A name that means no column may be an old name of one that is excluded now. So none of those leaves the list. */
    private @Nullable List<String> liftingNoneOnAGuess(
            @Nullable List<String> excluded, TableOptions before, List<String> columns) {
        if (this == OF_A_PUT
                || excluded == null
                || excluded.stream()
                        .allMatch(name -> columns.stream().anyMatch(column -> before.lists(List.of(name), column)))) {
            return excluded;
        }
        var byItself = EnumSet.of(Omission.TABLE, Omission.INHERITED);
        var staying = columns.stream()
                .filter(column -> !before.lists(excluded, column)
                        && before.omission(column, false)
                                .filter(byItself::contains)
                                .isPresent());
        return Stream.concat(excluded.stream(), staying).toList();
    }

    static void requireTableOptions(TrackingOptions asked) {
        if (asked.excludeTables() != null) {
            throw invalid("excludeTables is an option of a schema.", "Set it on the table's schema.");
        }
    }

    static void requireUsersSchema(String schema) {
        if (schema.equals("tidemark") || schema.equals("information_schema") || schema.startsWith("pg_")) {
            throw invalid(schema + " belongs to PostgreSQL or to Tidemark itself.", "Track another schema.");
        }
    }

    /**
     * Refuses a request that could not have its effect.
     *
     * @param first the table has never been tracked
     */
    static void requireEffect(TrackingOptions asked, TableOptions after, Definition table, boolean first) {
        Stream.of(asked.keepColumns(), asked.includeColumns())
                .flatMap(Stream::ofNullable)
                .flatMap(List::stream)
                .forEach(column -> after.omission(column, false).ifPresent(why -> {
                    throw invalid(
                            column + " of " + table.tableName() + " is left out by " + listBehind(why) + ".",
                            "Change that list as well.");
                }));
        String key = after.own().key();
        identifying(table)
                .filter(index -> key == null ? index.primary() : index.name().equals(key))
                .flatMap(index -> index.columns().stream())
                .forEach(column -> after.omission(column, true).ifPresent(why -> {
                    String part = column + " is part of the key of " + table.tableName();
                    if (why == Omission.SECRET && (first || asked.key() != null)) {
                        throw invalid(
                                part + ", and is named like a credential, whose values are not logged.",
                                "Name it in \"keepColumns\" to log it anyway, or name another unique index as \"key\".");
                    } else if (why == Omission.DERIVED
                            && (first || asked.key() != null || asked.excludeColumns() != null)) {
                        throw invalid(
                                part + ", and is generated from a column whose values are not logged.",
                                "Name it in \"keepColumns\" to log it anyway, or name another unique index as \"key\".");
                    } else if (asked.key() != null || (why == Omission.TABLE && asked.excludeColumns() != null)) {
                        throw invalid(
                                part + ", so it cannot be excluded.",
                                "Name another unique index as \"key\", or capture the column.");
                    }
                }));
    }

    /** A schema's lists apply to whichever of its tables have such a name, now or later. */
    OptionsPatch forSchema(
            OptionsPatch patch, TrackingOptions before, String schema, List<String> tables, List<String> columns) {
        TrackingOptions asked = patch.given();
        refuseBothLists(asked);
        if (asked.key() != null) {
            throw invalid("An index belongs to one table.", "Set \"key\" on that table.");
        }
        if (tables.isEmpty() && this == OF_A_PUT) {
            return patch;
        }
        String where = "the tables of schema " + schema;
        // Each table may spell it in its own case, and all of those are meant.
        Function<String, List<String>> inAnyCase = name -> alike(name, columns, where, "column");
        var spelt = asked.withColumns(
                        spellAll(asked.excludeColumns(), before.excludeColumns(), inAnyCase),
                        spellAll(
                                asked.includeColumns(),
                                before.includeColumns(),
                                name -> List.of(spell(name, columns, where, "column"))),
                        spellAll(asked.keepColumns(), before.keepColumns(), inAnyCase))
                .withExcludeTables(spellAll(
                        asked.excludeTables(), before.excludeTables(), name -> spellTable(name, schema, tables)));
        return new OptionsPatch(spelt, patch.cleared());
    }

    /** Takes a pattern, a bare name, or a name as the answers give it, with its schema and quotes. */
    private List<String> spellTable(String typed, String schema, List<String> tables) {
        String name = typed.strip();
        if (name.regionMatches(true, 0, schema + ".", 0, schema.length() + 1)) {
            name = name.substring(schema.length() + 1);
        }
        if (name.matches("\".+\"")) {
            name = name.substring(1, name.length() - 1).replace("\"\"", "\"");
        }
        return name.contains("*") ? List.of(name) : alike(name, tables, "the schema " + schema, "table");
    }

    private void refuseBothLists(TrackingOptions asked) {
        if (this == OF_A_PUT && asked.excludeColumns() != null && asked.includeColumns() != null) {
            throw invalid("Both excludeColumns and includeColumns were given.", "Send only one.");
        }
    }

    private static String listBehind(Omission omission) {
        return switch (omission) {
            case SCHEMA -> "its schema's excludeColumns";
            case NOT_INCLUDED -> "includeColumns";
            default -> "excludeColumns";
        };
    }

    private static Stream<Index> identifying(Definition table) {
        return table.indexes().stream().filter(Index::identifies);
    }

    private static @Nullable List<String> spellAll(
            @Nullable List<String> names, @Nullable List<String> listed, Function<String, List<String>> spelling) {
        return names == null
                ? null
                : names.stream()
                        .flatMap(name -> listed != null && listed.contains(name)
                                ? Stream.of(name)
                                : spelling.apply(name).stream())
                        .distinct()
                        .toList();
    }

    private String spell(String typed, Collection<String> known, String where, String what) {
        if (known.contains(typed)) {
            return typed;
        }
        var alike = alike(typed, known, where, what);
        if (alike.size() > 1) {
            throw invalid("\"" + typed + "\" could be any of " + alike + ".", "Use its exact letter case.");
        }
        return alike.get(0);
    }

    private List<String> alike(String typed, Collection<String> known, String where, String what) {
        var alike = known.stream()
                .filter(name -> name.equals(typed) || name.equalsIgnoreCase(typed.strip()))
                .toList();
        if (alike.isEmpty() && this == OF_A_DOCUMENT && !typed.isBlank()) {
            return List.of(typed.strip());
        } else if (alike.isEmpty()) {
            throw invalid(
                    "There is no " + what + " named \"" + typed + "\" in " + where + ".",
                    known.isEmpty()
                            ? "Create one first."
                            : "Use one of " + known.stream().limit(50).toList() + ".");
        }
        return alike;
    }
}

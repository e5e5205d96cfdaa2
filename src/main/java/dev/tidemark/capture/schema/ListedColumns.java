package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TableOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Options list columns by name, and names change. This keeps each choice with the column that it was made for. */
final class ListedColumns {
    private ListedColumns() {}

    /**
     * The options with the secrets, aliases and sources of a new definition.
     *
     * @param match for each of its columns, the place in {@code older}
     */
    static TableOptions follow(TableOptions options, List<Column> older, int[] match, Definition definition) {
        Set<String> names = names(definition);
        Set<String> olderNames = older.stream().map(Column::name).collect(Collectors.toSet());
        Set<String> listed = options.listedNames();
        List<String> inAnyCase = exclusionsInAnyCase(options, names);
        var secrets = new HashSet<>(SecretNames.in(definition));
        var aliases = new HashMap<String, Set<String>>();
        var sources = new HashMap<String, Set<String>>();
        for (int place = 0; place < match.length; place++) {
            String name = definition.columns().get(place).name();
            var knownAs = new HashSet<String>();
            if (match[place] != ColumnMatch.NEW) {
                knownAs.add(older.get(match[place]).name());
            }
            if (!olderNames.contains(name)) {
                // The options may have come from a table that had such a column.
                knownAs.add(name);
            }
            if (knownAs.stream().anyMatch(options.secrets()::contains)) {
                secrets.add(name);
            }
            List<Integer> reads = definition.columns().get(place).reads();
            if (reads != null && !reads.isEmpty()) {
                sources.put(
                        name,
                        definition.columns().stream()
                                .filter(source -> reads.contains(source.number()))
                                .map(Attribute::name)
                                .collect(Collectors.toSet()));
            } else if (knownAs.stream().anyMatch(options::isDerived)) {
                // Its values outlast DROP EXPRESSION, or a copy into a plain column.
                sources.put(name, Set.of());
            }
            Set<String> others = Stream.of(
                            knownAs.stream(),
                            knownAs.stream().flatMap(known -> options.aliasesOf(known).stream()),
                            inAnyCase.stream()
                                    .filter(excluded -> excluded.strip().equalsIgnoreCase(name.strip())))
                    .flatMap(found -> found)
                    .filter(other -> listed.contains(other) && !other.equals(name))
                    .collect(Collectors.toSet());
            if (!others.isEmpty()) {
                aliases.put(name, others);
            }
        }
        return options.withColumns(secrets, aliases, sources);
    }

    /**
     * A replacement is matched by name. If it lacks a column that was left out, any column with a new name may be that
     * one, renamed out of sight.
     */
    static List<String> suspects(TableState replaced, Definition replacement) {
        Set<String> names = names(replacement);
        Shape shape = replaced.shape();
        boolean lostOne = replaced.definition().columns().stream()
                .filter(column -> !column.virtual() && !names.contains(column.name()))
                .anyMatch(column ->
                        shape.column(column.name()).filter(Column::captured).isEmpty());
        return names.stream()
                .filter(name -> lostOne && shape.column(name).isEmpty())
                .toList();
    }

    /** Only the table's own list can have been checked against its spelling, and only where it has such a column. */
    private static List<String> exclusionsInAnyCase(TableOptions options, Set<String> columns) {
        return Stream.of(
                        Stream.ofNullable(options.own().excludeColumns())
                                .flatMap(List::stream)
                                .filter(name -> !columns.contains(name)),
                        Stream.ofNullable(options.schema().excludeColumns()).flatMap(List::stream),
                        options.inherited().stream())
                .flatMap(found -> found)
                .toList();
    }

    static Set<String> names(Definition definition) {
        return definition.columns().stream().map(Attribute::name).collect(Collectors.toSet());
    }
}

package dev.tidemark.audit.erase;

import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.Shapes;
import dev.tidemark.catalog.Table;
import dev.tidemark.db.Database;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Position;
import dev.tidemark.log.key.TypedKey;
import dev.tidemark.log.lineage.FoundRows;
import dev.tidemark.log.lineage.KeyEra;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.rows.related.ForeignKey;
import dev.tidemark.rows.related.NamedRows;
import dev.tidemark.rows.related.RelatedRows;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which rows an erasure reaches, and refuses a request that cannot be carried out. It changes nothing. */
@Singleton
class ErasurePlanner {
    /** The named rows are the first target. The actor has ddl entries in the altered tables, and others in the written. */
    record Plan(
            List<ErasureTarget> targets,
            List<byte[]> keysWithoutHistory,
            List<Table> writtenByActor,
            List<Table> alteredByActor) {
        /** Those that may lose something. */
        List<Table> tables() {
            var ofRows = targets.stream()
                    .filter(target -> !target.selection().isEmpty())
                    .map(target -> target.rows().table());
            return Stream.of(ofRows, writtenByActor.stream(), alteredByActor.stream())
                    .flatMap(tables -> tables)
                    .distinct()
                    .toList();
        }
    }

    private final Database database;
    private final LogStore log;
    private final Shapes shapes;
    private final NamedRows namedRows;
    private final RelatedRows relatedRows;
    private final OpenWriters openWriters;

    ErasurePlanner(
            Database database,
            LogStore log,
            Shapes shapes,
            NamedRows namedRows,
            RelatedRows relatedRows,
            OpenWriters openWriters) {
        this.database = database;
        this.log = log;
        this.shapes = shapes;
        this.namedRows = namedRows;
        this.relatedRows = relatedRows;
        this.openWriters = openWriters;
    }

    Plan plan(Catalog catalog, ErasureRequest request, boolean dryRun) {
        var written = tablesOfActor(catalog, request.actor(), false);
        var altered = tablesOfActor(catalog, request.actor(), true);
        if (request.table() == null) {
            return new Plan(List.of(), List.of(), written, altered);
        }
        if (Boolean.TRUE.equals(request.allRows())) {
            var targets = allRows(catalog, catalog.require(request.table()), request.namesInRows(), dryRun);
            return new Plan(targets, List.of(), written, altered);
        }
        var table = catalog.require(request.table()).requireKey();
        var keys = parseKeys(table, request);
        requireKnown(catalog, table, request.namesInRows());
        var related = relatedNames(catalog, request);
        var foreignKeys = related.isEmpty() ? List.<ForeignKey>of() : relatedRows.foreignKeys(catalog);
        var chains = ReferenceChains.choose(foreignKeys, table, related.keySet());
        if (!dryRun) {
            Stream.concat(Stream.of(table), related.keySet().stream())
                    .filter(Table::isLive)
                    .forEach(openWriters::await);
        }

        var named = namedRows.find(table, keys, request.keyBefore());
        var targets = new ArrayList<ErasureTarget>();
        named.byTable().forEach(rows -> targets.add(target(rows, request.namesInRows())));
        var referring = new ArrayList<>(relatedRows.from(named.byTable(), chains));
        if (related.containsKey(table)) {
            ReferenceChains.ownKeys(foreignKeys, table)
                    .forEach(key -> referring.addAll(relatedRows.referringTo(named.byTable(), key)));
        }
        var namesByTable = new HashMap<Integer, List<String>>();
        related.forEach((listed, names) ->
                NamedRows.withNamesakes(catalog, listed).forEach(each -> namesByTable.put(each.id(), names)));
        // A table that only lies on the way loses nothing, but what it could not tell still counts.
        referring.forEach(rows ->
                targets.add(target(rows, namesByTable.getOrDefault(rows.table().id(), List.of()))));
        return new Plan(targets, named.withoutHistory(), written, altered);
    }

    private List<ErasureTarget> allRows(Catalog catalog, Table table, List<String> names, boolean dryRun) {
        requireKnown(catalog, table, names);
        var targets = NamedRows.withNamesakes(catalog, table).stream()
                .map(each -> new ErasureTarget(
                        new FoundRows(each, Position.ORIGIN), true, new Selection(names, each, shapesOf(each))))
                .toList();
        if (targets.stream().anyMatch(target -> target.selection().includesKey())) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "allRows cannot erase the key of " + table.name() + ".",
                    "Name the deleted rows with keys, or purge the table's history.");
        }
        if (!dryRun && table.isLive()) {
            openWriters.await(table);
        }
        return targets;
    }

    private List<Table> tablesOfActor(Catalog catalog, @Nullable String actor, boolean ddl) {
        var ids =
                actor == null ? List.<Integer>of() : log.snapshot(connection -> log.writtenBy(connection, actor, ddl));
        return ids.stream().sorted().flatMap(id -> catalog.byId(id).stream()).toList();
    }

    private Map<Table, List<String>> relatedNames(Catalog catalog, ErasureRequest request) {
        var related = new LinkedHashMap<Table, List<String>>();
        Objects.requireNonNullElse(request.related(), Map.<String, List<String>>of())
                .forEach((name, names) -> {
                    var table = catalog.require(TableName.parse(name));
                    requireKnown(catalog, table, names);
                    related.computeIfAbsent(table, unused -> new ArrayList<>()).addAll(names);
                });
        return related;
    }

    /** A key may be one that the table had earlier. */
    private List<byte[]> parseKeys(Table table, ErasureRequest request) {
        var history = database.autoCommit(connection -> shapes.history(connection, table.id()));
        return request.allKeys().stream()
                .map(key -> {
                    var names = key.properties().stream().map(Map.Entry::getKey).toList();
                    var keyed = history.stream()
                            .filter(since -> since.version() < request.keyBefore())
                            .map(Shapes.Since::shape)
                            .filter(shape -> KeyEra.isKeyedBy(shape, names))
                            .reduce((earlier, later) -> later);
                    return TypedKey.parse(keyed.orElse(table.shape()), key.toString());
                })
                .toList();
    }

    private void requireKnown(Catalog catalog, Table table, List<String> names) {
        var all = NamedRows.withNamesakes(catalog, table).stream().flatMap(each -> shapesOf(each).stream());
        Selection.requireKnown(names, table, all.toList());
    }

    private ErasureTarget target(FoundRows rows, List<String> names) {
        return new ErasureTarget(rows, false, new Selection(names, rows.table(), shapesOf(rows.table())));
    }

    private List<Shape> shapesOf(Table table) {
        return database.autoCommit(connection -> shapes.history(connection, table.id())).stream()
                .map(Shapes.Since::shape)
                .toList();
    }
}

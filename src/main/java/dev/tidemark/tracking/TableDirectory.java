package dev.tidemark.tracking;

import dev.tidemark.auth.Caller;
import dev.tidemark.capture.schema.CaptureHealth;
import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionStore;
import dev.tidemark.capture.schema.Reshaping;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Grant;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableStatus;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.log.archive.ArchiveSize;
import dev.tidemark.log.count.LogSize;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import dev.tidemark.retention.Grace;
import dev.tidemark.retention.Graces;
import dev.tidemark.tracking.TableInfo.DdlSource;
import dev.tidemark.tracking.TableInfo.HistorySize;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes tables to an admin or an auditor. */
@Singleton
class TableDirectory {
    private static final String DETAILS = """
            select table_id, health, (select tidemark.watch_stamp()) is not null as watched
              from tidemark.table_state where table_id = any (?)""";

    private final Database database;
    private final Sealer sealer;
    private final Graces graces;

    TableDirectory(Database database, Sealer sealer, Graces graces) {
        this.database = database;
        this.sealer = sealer;
        this.graces = graces;
    }

    TableInfo describe(Caller caller, TableName name) {
        Head head = sealer.awaitFresh();
        if (!Grant.of(caller, head.catalog()).covers(name)) {
            throw new ApiException(
                    ErrorCode.FORBIDDEN, "This key may not read " + name + ".", "Use a key that lists it.");
        }
        return describe(head, List.of(head.catalog().require(name))).get(0);
    }

    /** With dropped tables, whose tracking waits for a table of the same name. */
    List<TableInfo> tracked(Caller caller, boolean stoppedToo) {
        Head head = sealer.awaitFresh();
        Catalog catalog = head.catalog();
        var named = catalog.tables().stream()
                .filter(Grant.of(caller, catalog)::covers)
                .filter(table -> catalog.require(table.name()).id() == table.id())
                .filter(table -> stoppedToo || table.status() != TableStatus.UNTRACKED)
                .toList();
        return describe(head, named);
    }

    /** Each as a PUT without options would track it. */
    List<TableInfo> untracked() {
        Catalog catalog = sealer.awaitFresh().catalog();
        return database.snapshot(connection -> {
            var described = new ArrayList<TableInfo>();
            for (Candidate candidate : Candidate.tables(connection, null)) {
                Optional<Table> known = candidate.in(catalog);
                if (known.filter(table -> table.status() != TableStatus.UNTRACKED)
                        .isEmpty()) {
                    DefinitionStore.describe(connection, 0, candidate.relation())
                            .ifPresent(definition -> described.add(describe(catalog, candidate, definition)));
                }
            }
            return described;
        });
    }

    private List<TableInfo> describe(Head head, List<Table> tables) {
        var running = graces.at(head);
        return database.autoCommit(connection -> describe(connection, head.catalog(), tables, running)).stream()
                .sorted(Comparator.comparing(info -> info.table().toString()))
                .toList();
    }

    private static List<TableInfo> describe(
            Connection connection, Catalog catalog, List<Table> tables, Map<Integer, Grace> graces)
            throws SQLException {
        int[] ids = tables.stream().mapToInt(Table::id).toArray();
        var sizes = LogSize.ofTables(connection, ids);
        var archived = ArchiveSize.ofTables(connection, ids);
        return Sql.list(
                connection,
                DETAILS,
                row -> {
                    Table table = catalog.byId(row.getInt("table_id")).orElseThrow();
                    var size = sizes.getOrDefault(table.id(), LogSize.Share.NONE);
                    var options = new OptionsView(table.shape(), table.options());
                    return new TableInfo(
                            table.name(),
                            table.status() != TableStatus.UNTRACKED,
                            table.status(),
                            table.problem(),
                            options.columns(),
                            key(table.shape()),
                            options.effective(),
                            options.own(),
                            options.sources(),
                            options.leftOut(),
                            catalog.retentionOf(table),
                            catalog.archiveAfterOf(table).ifEver().orElse(null),
                            graces.get(table.id()),
                            row.getBoolean("watched") ? DdlSource.EVENT_TRIGGERS : DdlSource.CATALOGS,
                            StoredJson.read(row.getString("health"), CaptureHealth.class),
                            new HistorySize(size.entries(), size.bytes()),
                            archived.get(table.id()),
                            Coverage.minToken(catalog, table));
                },
                ids);
    }

    private static TableInfo describe(Catalog catalog, Candidate candidate, Definition definition) {
        var reshaping = new Reshaping(null, definition, candidate.optionsIn(catalog));
        var options = new OptionsView(new Shape(0, 0, reshaping.body()), reshaping.options());
        boolean stopped = candidate.in(catalog).isPresent();
        return new TableInfo(
                candidate.name(),
                false,
                TableStatus.UNTRACKED,
                candidate.obstacle(),
                options.columns(),
                key(options.shape()),
                stopped ? options.effective() : null,
                stopped ? options.own() : null,
                stopped ? options.sources() : null,
                options.leftOut(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private static @Nullable List<String> key(Shape shape) {
        return shape.keyColumns().isEmpty()
                ? null
                : shape.keyColumns().stream().map(Column::name).toList();
    }
}

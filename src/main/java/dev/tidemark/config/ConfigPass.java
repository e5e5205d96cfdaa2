package dev.tidemark.config;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.catalog.Table;
import dev.tidemark.config.ConfigDocument.Part;
import dev.tidemark.config.ConfigReport.WaitingPart;
import dev.tidemark.db.TableName;
import dev.tidemark.log.Head;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.retention.DatabaseRetention;
import dev.tidemark.rules.admin.DeclaredCollections;
import dev.tidemark.tracking.TrackingBatch;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a document's parts through the code behind their PUTs, in one transaction and in the order in which they depend on each other. */
@Singleton
class ConfigPass {
    private final DatabaseRetention retention;
    private final DeclaredCollections collections;

    ConfigPass(DatabaseRetention retention, DeclaredCollections collections) {
        this.retention = retention;
        this.collections = collections;
    }

    /**
     * Returns the parts that name something which does not exist yet.
     *
     * @param rehearsed what a rehearsal has found to change, which leaves the rest alone; null in the rehearsal
     */
    List<WaitingPart> run(
            Connection connection,
            Caller caller,
            Head head,
            TrackingBatch tracking,
            ConfigDocument document,
            @Nullable ConfigReport rehearsed)
            throws SQLException {
        Predicate<DocumentPath> changes = path -> rehearsed == null || rehearsed.changes(path);
        var waiting = new ArrayList<WaitingPart>();
        if (ConfigDocument.POLICY.stream().map(DocumentPath.ROOT::to).anyMatch(changes)) {
            DocumentPath.ROOT.to("archiveAfter").run(() -> retention.set(connection, caller, document.policy()));
        }

        var schemas = document.schemas().stream()
                .filter(part ->
                        changes.test(part.path()) || (rehearsed != null && rehearsed.startsOrStopsIn(part.name())))
                .toList();
        for (var part : schemas) {
            run(part, () -> tracking.schema(part.name(), part.body()), waiting);
        }
        var changedSchemas = schemas.stream().map(Part::name).collect(Collectors.toSet());
        for (var part : document.tables()) {
            // Being listed is what keeps a table from being started or stopped with its schema.
            if (changes.test(part.path()) || changedSchemas.contains(part.name().schema())) {
                run(
                        part,
                        () -> tracking.table(
                                part.name(), part.body().map(patch -> needed(patch, part.path(), changes))),
                        waiting);
            }
        }
        for (var part : schemas) {
            part.typedAt().run(() -> tracking.tablesOf(part.name()));
        }

        var saving = collections.saving(connection, caller, tracking, head.version());
        for (var part : document.collections()) {
            if (part.body().isEmpty()) {
                saving.delete(part.name());
            } else {
                run(
                        part,
                        () -> saving.save(
                                part.typedAt(), part.name(), part.body().get(), changes.test(part.path())),
                        waiting);
            }
        }
        DocumentPath.ROOT.to(ConfigDocument.COLLECTIONS).run(saving::finish);

        for (Table table : tracking.touched()) {
            partFor(table.name(), document).run(() -> tracking.settle(table));
        }
        tracking.finish();
        return waiting;
    }

    private static void run(Part<?, ?> part, DocumentPath.Step<List<String>> step, List<WaitingPart> waiting)
            throws SQLException {
        part.typedAt()
                .call(step)
                .forEach(reason -> waiting.add(new WaitingPart(part.typedAt().text(), reason)));
    }

    /** Sent again, {@code keepColumns} would drop a secret that a collection keeps, and reset it although that adds it back. */
    private static OptionsPatch needed(OptionsPatch patch, DocumentPath table, Predicate<DocumentPath> changes) {
        String member = "keepColumns";
        return changes.test(table.to(member)) ? patch : patch.without(member);
    }

    private static DocumentPath partFor(TableName table, ConfigDocument document) {
        return Stream.<Part<?, ?>>concat(document.tables().stream(), document.schemas().stream())
                .filter(part -> part.name().equals(table) || part.name().equals(table.schema()))
                .map(Part::typedAt)
                .findFirst()
                .orElse(DocumentPath.ROOT);
    }
}

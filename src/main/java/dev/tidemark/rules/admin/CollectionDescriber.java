package dev.tidemark.rules.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.RuledTable;
import dev.tidemark.rules.SequenceKeys;
import dev.tidemark.rules.StoredCollection;
import dev.tidemark.rules.SyncCollection;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes stored rules back in the form in which admins send them, with what clients need for row types. */
final class CollectionDescriber {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final Connection connection;
    private final Catalog catalog;
    private final RuleResolver resolver;
    private final ColumnFacts facts;

    CollectionDescriber(Connection connection, Catalog catalog) throws SQLException {
        this.connection = connection;
        this.catalog = catalog;
        resolver = new RuleResolver(connection, catalog);
        facts = new ColumnFacts(connection);
    }

    CollectionDescription describe(StoredCollection stored) throws SQLException {
        var collection = resolver.resolve(stored);
        var tables = new ArrayList<CollectionDescription.CollectionTable>();
        for (Rule rule : stored.readRules(connection, catalog)) {
            tables.add(describe(rule, collection));
        }
        var advice = new IndexAdvice(catalog, facts);
        var warnings = collection.ruledTables().stream()
                .flatMap(ruled -> ruled.rules().stream())
                .flatMap(rule -> Stream.concat(advice.on(rule), ParamProbes.warnings(rule, collection, catalog)))
                .distinct();
        var missing = PushGrants.problems(connection, collection.runAs(), collection.functions());
        return new CollectionDescription(
                stored.name,
                tables,
                collection.runAs(),
                collection.functions(),
                Stream.concat(missing.stream(), warnings).toList());
    }

    private CollectionDescription.CollectionTable describe(Rule saved, SyncCollection collection) throws SQLException {
        String problem = collection.closed().get(saved.tableId());
        var rule = problem == null ? resolver.resolve(saved) : saved;
        var table = catalog.byId(rule.tableId()).orElseThrow();
        var deviceNames =
                collection.ruledTable(table.id()).map(RuledTable::deviceNames).orElse(Map.of());
        var access = new TableRule(table, rule, deviceNames);
        var sequenceKeys = SequenceKeys.of(connection, table.shape());
        var writeColumnIds = rule.writeColumnIds();
        return new CollectionDescription.CollectionTable(
                table.name(),
                json(rule.where()),
                rule.subset() == null ? null : json(rule.subset()),
                columns(rule, table),
                rule.history(),
                rule.write(),
                writeColumnIds == null
                        ? null
                        : captured(writeColumnIds, table).map(Column::name).toList(),
                writeWhere(rule),
                rule.check() == null ? null : json(rule.check()),
                table.shape().keyColumns().stream().map(access::nameOf).toList(),
                access.columns().stream()
                        .map(column -> field(column, access, sequenceKeys))
                        .toList(),
                problem);
    }

    private CollectionDescription.CollectionField field(Column column, TableRule access, List<Column> sequenceKeys) {
        var known = facts.of(access.table(), column.name());
        return new CollectionDescription.CollectionField(
                access.nameOf(column),
                column.type(),
                column.form(),
                known.map(ColumnFactStore.Facts::nullable).orElse(true),
                known.map(ColumnFactStore.Facts::hasDefault).orElse(false),
                !column.generated()
                        && (!sequenceKeys.contains(column) || access.listsAsWritable(column))
                        && Stream.of(WriteOp.INSERT, WriteOp.UPDATE)
                                .anyMatch(op -> access.allows(op) && access.mayWrite(column, op)));
    }

    private static JsonNode columns(Rule rule, Table table) {
        if (rule.columnIds() == null) {
            return JSON.textNode("all");
        }
        var columns = captured(rule.columnIds(), table);
        var deviceNames = rule.deviceNames();
        if (deviceNames == null) {
            return JSON.arrayNode()
                    .addAll(columns.map(column -> JSON.textNode(column.name())).toList());
        }
        var map = JSON.objectNode();
        columns.forEach(column -> map.put(deviceNames.get(column.id()), column.name()));
        return map;
    }

    /** Listing a column that has since been left out would make the text unfit to save, or capture a secret. */
    private static Stream<Column> captured(List<Integer> columnIds, Table table) {
        return columnIds.stream()
                .flatMap(id -> table.shape().columnById(id).stream())
                .filter(Column::captured);
    }

    private @Nullable JsonNode writeWhere(Rule rule) {
        if (rule.writeWhereByOp() == null) {
            return rule.writeWhere() == null ? null : json(rule.writeWhere());
        }
        var byOp = JSON.objectNode();
        rule.writeWhereByOp().forEach((op, condition) -> byOp.set(op.toString(), json(condition)));
        return byOp;
    }

    private JsonNode json(Condition condition) {
        return condition.accept(new ConditionJson(catalog));
    }
}

package dev.tidemark.rules.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Table;
import dev.tidemark.rules.ColumnFactStore;
import dev.tidemark.rules.ColumnFacts;
import dev.tidemark.rules.Rule;
import dev.tidemark.rules.RuleResolver;
import dev.tidemark.rules.StoredCollection;
import dev.tidemark.rules.TableRule;
import dev.tidemark.rules.WriteOp;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.ValueKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes stored rules back in the form in which admins send them, with what clients need for row types. */
final class CollectionDescriber {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final Catalog catalog;
    private final RuleResolver resolver;
    private final ColumnFacts facts;

    CollectionDescriber(Connection connection, Catalog catalog) throws SQLException {
        this.catalog = catalog;
        resolver = RuleResolver.of(connection, catalog);
        facts = new ColumnFacts(connection);
    }

    CollectionDescription describe(StoredCollection stored) {
        var collection = resolver.resolve(stored);
        var advice = new IndexAdvice(catalog, facts);
        var tables = stored.readRules().stream()
                .map(rule -> describe(rule, collection.closed().get(rule.tableId())))
                .toList();
        var warnings =
                collection.tables().stream().flatMap(advice::on).distinct().toList();
        return new CollectionDescription(stored.name, tables, warnings);
    }

    private CollectionDescription.CollectionTable describe(Rule saved, @Nullable String problem) {
        var rule = problem == null ? resolver.resolve(saved) : saved;
        var table = catalog.byId(rule.tableId()).orElseThrow();
        var access = new TableRule(table, rule);
        return new CollectionDescription.CollectionTable(
                table.name(),
                json(rule.where()),
                names(rule.columnIds(), table),
                rule.write(),
                names(rule.writeColumnIds(), table),
                rule.writeWhere() == null ? null : json(rule.writeWhere()),
                table.shape().keyColumns().stream().map(Column::name).toList(),
                access.columns().stream().map(column -> field(column, access)).toList(),
                problem);
    }

    private CollectionDescription.CollectionField field(Column column, TableRule access) {
        var known = facts.of(access.table(), column.name());
        return new CollectionDescription.CollectionField(
                column.name(),
                column.type(),
                column.form(),
                known.map(ColumnFactStore.Facts::nullable).orElse(true),
                known.map(ColumnFactStore.Facts::hasDefault).orElse(false),
                !column.generated()
                        && Stream.of(WriteOp.INSERT, WriteOp.UPDATE)
                                .anyMatch(op -> access.allows(op) && access.mayWrite(column, op)));
    }

    private static @Nullable List<String> names(@Nullable List<Integer> columnIds, Table table) {
        return columnIds == null
                ? null
                : columnIds.stream()
                        .flatMap(id -> table.shape().columnById(id).stream())
                        .map(Column::name)
                        .toList();
    }

    private JsonNode json(Condition condition) {
        var json = JSON.objectNode();
        if (condition instanceof Condition.And and) {
            and.parts().forEach(part -> json.setAll((ObjectNode) json(part)));
        } else if (condition instanceof Condition.AnyOf anyOf) {
            json.putArray("anyOf").addAll(anyOf.parts().stream().map(this::json).toList());
        } else if (condition instanceof Condition.Claim claim) {
            json.putObject(claim.column().name()).put("claim", claim.name());
        } else if (condition instanceof Condition.Equals equals) {
            json.putObject(equals.column().name()).set("equals", constants(equals));
        } else if (condition instanceof Condition.IsNull isNull) {
            json.putObject(isNull.columnName()).putNull("equals");
        } else if (condition instanceof Condition.In in) {
            var set = in.membership();
            json.putObject(in.column().name())
                    .putObject("in")
                    .put(
                            "table",
                            catalog.byId(set.tableId()).orElseThrow().name().toString())
                    .put("column", set.column().name())
                    .set("where", json(set.where()));
        } else {
            return JSON.textNode("all");
        }
        return json;
    }

    private static JsonNode constants(Condition.Equals equals) {
        var values = JSON.arrayNode();
        for (String value : new TreeSet<>(equals.values())) {
            var comparison = equals.column().comparison();
            if (comparison == ValueKind.BOOLEAN) {
                values.add(Boolean.parseBoolean(value));
            } else if (comparison == ValueKind.INTEGER
                    && !equals.column().type().equals("bigint")) {
                values.add(Long.parseLong(value));
            } else {
                values.add(value);
            }
        }
        return values.size() == 1 ? values.get(0) : values;
    }
}

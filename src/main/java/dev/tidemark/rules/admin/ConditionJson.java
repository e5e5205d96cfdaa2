package dev.tidemark.rules.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.RuleColumn;
import dev.tidemark.rules.condition.ValueKind;
import java.util.List;

/** Writes a condition as an admin would send it. */
final class ConditionJson implements Condition.Visitor<JsonNode> {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final Catalog catalog;

    ConditionJson(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public JsonNode all() {
        return JSON.textNode("all");
    }

    @Override
    public JsonNode input(Condition.Input test) {
        var source = object(test.param() ? "param" : "claim", JSON.textNode(test.name()));
        return object(
                test.column().name(),
                test.bound() == null ? source : object(test.bound().word(), source));
    }

    @Override
    public JsonNode hasClaim(Condition.HasClaim test) {
        return object("claims", object(test.name(), test.expected()));
    }

    @Override
    public JsonNode equalTo(Condition.Equals test) {
        var values = JSON.arrayNode();
        test.values().stream()
                .sorted(test.column().kind()::compare)
                .forEach(value -> values.add(constant(test.column(), value)));
        return object(test.column().name(), object("equals", values.size() == 1 ? values.get(0) : values));
    }

    @Override
    public JsonNode range(Condition.Range test) {
        return object(test.column().name(), object(test.bound().word(), constant(test.column(), test.value())));
    }

    @Override
    public JsonNode isNull(Condition.IsNull test) {
        return object(test.columnName(), object("equals", JSON.nullNode()));
    }

    @Override
    public JsonNode in(Condition.In test) {
        var set = test.membership();
        var json = JSON.objectNode()
                .put("table", catalog.byId(set.tableId()).orElseThrow().name().toString());
        if (test.column().equals(RuleColumn.ANY_ROW)) {
            return object("exists", json.set("where", set.where().accept(this)));
        }
        json.put("column", set.column().name()).set("where", set.where().accept(this));
        return object(test.column().name(), object("in", json));
    }

    @Override
    public JsonNode not(Condition.Not not) {
        var json = not.inner().accept(this);
        if (not.columnIds().findAny().isEmpty()) {
            return object("not", json);
        }
        String column = json.fieldNames().next();
        return object(column, object("not", json.path(column)));
    }

    /** Parts share one object as far as their names allow, and the rest go under allOf. */
    @Override
    public JsonNode and(Condition.And and) {
        var json = JSON.objectNode();
        for (JsonNode part : parts(and)) {
            part.forEachEntry((name, value) -> {
                if (!json.has(name)) {
                    json.set(name, value);
                } else if (!name.equals("not") && areDisjoint(json.path(name), value)) {
                    json.withObjectProperty(name).setAll((ObjectNode) value);
                } else {
                    json.withArrayProperty("allOf").add(object(name, value));
                }
            });
        }
        return json;
    }

    @Override
    public JsonNode anyOf(Condition.AnyOf anyOf) {
        return anyOf.parts().isEmpty()
                ? object("not", all())
                : object("anyOf", JSON.arrayNode().addAll(parts(anyOf)));
    }

    private List<JsonNode> parts(Condition.Junction junction) {
        return junction.parts().stream().map(part -> part.accept(this)).toList();
    }

    private static boolean areDisjoint(JsonNode one, JsonNode other) {
        return one.isObject()
                && other.isObject()
                && other.properties().stream().noneMatch(each -> one.has(each.getKey()));
    }

    private static JsonNode constant(RuleColumn column, String value) {
        if (column.kind() == ValueKind.BOOLEAN) {
            return JSON.booleanNode(Boolean.parseBoolean(value));
        }
        return column.kind() == ValueKind.INTEGER && !column.type().equals("bigint")
                ? JSON.numberNode(Long.parseLong(value))
                : JSON.textNode(value);
    }

    private static JsonNode object(String name, JsonNode value) {
        return JSON.objectNode().set(name, value);
    }
}

package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.tidemark.db.TableName;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.ValueType;
import java.util.List;
import java.util.Optional;

/** A table's name, columns and key over a stretch of the log. Every entry names the shape of its moment. */
public final class Shape {
    /**
     * The stored part of a shape.
     *
     * @param key ids of the key's columns in key order; empty for a table without a key
     * @param secret ids of the columns that are left out only for being secret, or derived from one that is left out
     */
    public record Body(
            String schema,
            String name,
            boolean partitioned,
            CaptureMode capture,
            List<Column> columns,
            List<Integer> key,

            @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<Integer> secret) {
        public Body with(List<Column> newColumns) {
            return new Body(schema, name, partitioned, capture, newColumns, key, secret);
        }
    }

    private final int id;
    private final int tableId;
    private final Body body;
    private final TableName name;
    private final byte[] nameJson;
    private final List<Column> captured;
    private final List<Column> key;
    private final List<ValueType> types;

    public Shape(int id, int tableId, Body body) {
        this.id = id;
        this.tableId = tableId;
        this.body = body;
        name = new TableName(body.schema(), body.name());
        nameJson = new JsonBuffer().appendString(name.toString()).toByteArray();
        captured = body.columns().stream().filter(Column::captured).toList();
        key = body.key().stream()
                .flatMap(columnId -> body.columns().stream().filter(column -> column.id() == columnId))
                .toList();
        types = body.columns().stream()
                .map(column -> ValueType.of(column.form()))
                .toList();
    }

    public int id() {
        return id;
    }

    public int tableId() {
        return tableId;
    }

    public Body body() {
        return body;
    }

    public TableName name() {
        return name;
    }

    /** The name as a quoted JSON string. Callers must not change the array. */
    public byte[] nameJson() {
        return nameJson;
    }

    /** The table as a FROM item that gives exactly the tracked rows: partitions, but no inheriting tables. */
    public String fromSql() {
        return body.partitioned() ? name.sql() : "only " + name.sql();
    }

    public CaptureMode capture() {
        return body.capture();
    }

    /** All columns in table order, excluded ones too. */
    public List<Column> columns() {
        return body.columns();
    }

    /** The columns that rows have in the API, in table order. */
    public List<Column> capturedColumns() {
        return captured;
    }

    /** An update's {@code changed} names these after the captured ones, but their values are nowhere. */
    public List<Column> secretColumns() {
        return columns().stream()
                .filter(column -> body.secret().contains(column.id()))
                .toList();
    }

    /** Empty for a table without a key. Key columns are always captured. */
    public List<Column> keyColumns() {
        return key;
    }

    public Optional<Column> column(String columnName) {
        return columns().stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public Optional<Column> columnById(int columnId) {
        return columns().stream().filter(column -> column.id() == columnId).findFirst();
    }

    public ValueType typeOf(Column column) {
        return types.get(columns().indexOf(column));
    }
}

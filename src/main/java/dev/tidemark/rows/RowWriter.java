package dev.tidemark.rows;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.RowMapper;
import dev.tidemark.log.key.RowEncoder;
import dev.tidemark.problem.ApiException;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import dev.tidemark.value.type.RowImage;
import dev.tidemark.value.type.ValueType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * Reads and writes single rows of one table by key, in the caller's transaction and with the caller's settings. It
 * checks no access. Not thread-safe.
 *
 * <p>Values are JSON texts by column name. A key is such a map too, with at least the key's columns. Each method queues
 * a statement whose result has the row's key and the wanted columns, or no row if there was none. A value that does not
 * fit its column gives an {@link ApiException} at once, or an SQLSTATE of class 22 or 23 from PostgreSQL.
 */
public final class RowWriter {
    /** How to select and encode some columns. */
    private record Projection(String sql, RowEncoder key, RowEncoder row) {}

    private final Shape shape;
    private final Pipeline pipeline;
    private final String table;
    private final String keyTest;
    private final Map<String, ValueType> types = new HashMap<>();
    private final Map<List<Integer>, Projection> projections = new HashMap<>();
    private final Map<List<String>, String> inserts = new HashMap<>();

    public RowWriter(Shape shape, Pipeline pipeline) {
        this.shape = shape;
        this.pipeline = pipeline;
        for (Column column : shape.capturedColumns()) {
            types.put(column.name(), shape.typeOf(column));
        }
        table = shape.fromSql() + " as " + RowFilter.ALIAS;
        keyTest = shape.keyColumns().stream()
                .map(column -> RowFilter.ALIAS + "." + Identifier.quote(column.name()) + " = " + comparand(column))
                .collect(Collectors.joining(" and "));
    }

    /** An object's members in the form that this class takes. */
    public static Map<String, String> members(byte[] jsonObject) {
        var row = JsonRow.of(jsonObject);
        var members = new LinkedHashMap<String, String>();
        for (int i = 0; i < row.size(); i++) {
            members.put(row.name(i), row.raw(i));
        }
        return members;
    }

    /** The opposite of {@link #members}. */
    public static String object(Map<String, String> members) {
        var json = new JsonBuffer().append('{');
        members.forEach((name, value) -> (json.size() > 1 ? json.append(',') : json)
                .appendString(name)
                .append(':')
                .append(value.getBytes(StandardCharsets.UTF_8)));
        return json.append('}').toString();
    }

    public Pipeline.Result<LiveRow> read(Map<String, String> key, List<Column> wanted, RowFilter filter)
            throws SQLException {
        var params = keyParams(key);
        params.addAll(filter.params());
        return queue("select ", wanted, " from " + table + " where " + keyTest + " and " + filter.sql(), params);
    }

    /** Reads the row and keeps others from changing it. Unlike FOR UPDATE, it lets them add rows that refer to it. */
    public Pipeline.Result<LiveRow> lock(Map<String, String> key, List<Column> wanted) throws SQLException {
        return queue("select ", wanted, " from " + table + " where " + keyTest + " for no key update", keyParams(key));
    }

    /** What a delete of the row would log as its detail about these columns. Empty if their JSON spells them exactly. */
    public Pipeline.Result<byte[]> beforeText(Map<String, String> key, List<Column> wanted) throws SQLException {
        var encoder = RowEncoder.ofSelected(shape, wanted, wanted);
        RowMapper<byte[]> mapper = row -> {
            var detail = new JsonBuffer();
            encoder.writeBeforeText(image(row), null, detail);
            return detail.toByteArray();
        };
        String sql = "select " + imageSql(RowFilter.ALIAS, wanted) + " from " + table + " where " + keyTest;
        return pipeline.query(marked(sql), mapper, keyParams(key));
    }

    public Pipeline.Result<LiveRow> insert(Map<String, String> values, List<Column> wanted) throws SQLException {
        return queue(insertSql(values) + " returning ", wanted, "", params(values));
    }

    /** An insert that needs no right to select its row. It is sent at once, and false if a trigger skipped it. */
    public boolean insertUnseen(Map<String, String> values) throws SQLException {
        String sql = marked(insertSql(values) + " returning true");
        return pipeline.query(sql, row -> true, params(values)).first().isPresent();
    }

    /** Sets the values, and adds the amounts to number columns. A null there counts as zero. */
    public Pipeline.Result<LiveRow> update(
            Map<String, String> key, Map<String, String> values, Map<String, BigDecimal> amounts, List<Column> wanted)
            throws SQLException {
        var params = params(values);
        var changes = new StringJoiner(", ");
        values.keySet().forEach(name -> changes.add(Identifier.quote(name) + " = ?"));
        amounts.forEach((name, amount) -> {
            changes.add(Identifier.quote(name) + " = " + sum(shape.column(name).orElseThrow()));
            params.add(amount);
        });
        params.addAll(keyParams(key));
        return queue("update " + table + " set " + changes + " where " + keyTest + " returning ", wanted, "", params);
    }

    public Pipeline.Result<LiveRow> delete(Map<String, String> key) throws SQLException {
        return queue("delete from " + table + " where " + keyTest + " returning ", List.of(), "", keyParams(key));
    }

    /** The value respelled as far as that needs no database. */
    public String canonical(String column, String json) {
        return convert(column, type -> type.canonicalJson(json));
    }

    /** The JSON that the column would give back for this value: rounded, padded or respelled by its type. */
    public String asStored(Column column, String json) throws SQLException {
        return evaluate(column, "?", List.of(param(column.name(), json)));
    }

    /** The JSON of an SQL expression's value, as the column's type. */
    public String evaluate(Column column, String expression, List<?> params) throws SQLException {
        var encoder = RowEncoder.ofSelected(shape, List.of(column), List.of(column));
        String sql = "select " + imageSql("given", List.of(column)) + " from (select " + cast(expression, column)
                + " as " + Identifier.quote(column.name()) + ") given";
        var stored = pipeline.query(marked(sql), row -> encode(encoder, image(row)), params);
        return JsonRow.of(stored.first().orElseThrow()).raw(0);
    }

    /** A value given for an identity column is used, also where that is GENERATED ALWAYS. */
    private String insertSql(Map<String, String> values) {
        return inserts.computeIfAbsent(List.copyOf(values.keySet()), names -> {
            String source = names.isEmpty()
                    ? " default values"
                    : " (" + each(values, Identifier::quote) + ") overriding system value values ("
                            + each(values, name -> "?") + ")";
            return "insert into " + shape.name().sql() + " as " + RowFilter.ALIAS + source;
        });
    }

    private Pipeline.Result<LiveRow> queue(String head, List<Column> wanted, String tail, List<Object> params)
            throws SQLException {
        var wantedIds = new ArrayList<Integer>(wanted.size());
        for (Column column : wanted) {
            wantedIds.add(column.id());
        }
        var projection = projections.computeIfAbsent(wantedIds, ids -> projection(wanted));
        RowMapper<LiveRow> mapper = row -> {
            var image = image(row);
            return new LiveRow(encode(projection.key(), image), encode(projection.row(), image));
        };
        return pipeline.query(marked(head + projection.sql() + tail), mapper, params);
    }

    /** A prepared statement keeps the parameter types that it first inferred, so each shape needs its own. */
    private String marked(String sql) {
        return sql + " /* shape " + shape.id() + " */";
    }

    private Projection projection(List<Column> wanted) {
        var selected = Stream.concat(shape.keyColumns().stream(), wanted.stream())
                .distinct()
                .toList();
        return new Projection(
                imageSql(RowFilter.ALIAS, selected),
                RowEncoder.ofSelected(shape, selected, shape.keyColumns()),
                RowEncoder.ofSelected(shape, selected, wanted));
    }

    /** The caller's search_path must stay, for the table's triggers. */
    private String imageSql(String alias, List<Column> selected) {
        return RowEncoder.imageSqlOnAnyPath(shape, alias, selected);
    }

    private static RowImage image(ResultSet row) throws SQLException {
        var image = new RowImage();
        image.parse(row.getBytes(1));
        return image;
    }

    private static byte[] encode(RowEncoder encoder, RowImage image) {
        var json = new JsonBuffer(256);
        encoder.write(image, json);
        return json.toByteArray();
    }

    private List<Object> keyParams(Map<String, String> key) throws SQLException {
        var params = new ArrayList<Object>();
        for (Column column : shape.keyColumns()) {
            params.add(param(column.name(), Objects.requireNonNull(key.get(column.name()), "a key lacks a column")));
        }
        return params;
    }

    private List<Object> params(Map<String, String> values) throws SQLException {
        var params = new ArrayList<Object>();
        for (var value : values.entrySet()) {
            params.add(param(value.getKey(), value.getValue()));
        }
        return params;
    }

    /** Untyped, so that it is assigned as a literal would be. A cast would cut an over-long string without a word. */
    private PGobject param(String column, String json) throws SQLException {
        return Pipeline.untyped(this.<@Nullable String>convert(column, type -> type.toSqlText(json)));
    }

    private <T extends @Nullable Object> T convert(String column, Function<ValueType, T> conversion) {
        var type = Objects.requireNonNull(types.get(column), "no such captured column");
        try {
            return conversion.apply(type);
        } catch (ApiException misfit) {
            throw new ApiException(
                    misfit.code(),
                    shape.name() + "." + Identifier.display(column) + ":",
                    misfit.problem().detail());
        }
    }

    /** Beside "=", PostgreSQL would take an untyped composite for an anonymous record, and a regclass for a number. */
    private static String comparand(Column column) {
        String kind = column.form().path("kind").asText();
        return kind.equals("composite") || kind.equals("reg") ? cast("?", column) : "?";
    }

    /**
     * Adds in numeric, which is exact and lets no amount overflow a small type before the sum does. A float goes by
     * way of its text, since its own cast keeps only 15 digits.
     */
    private static String sum(Column column) {
        boolean floating = column.form().path("kind").asText().startsWith("float");
        return "coalesce(" + RowFilter.ALIAS + "." + Identifier.quote(column.name())
                + (floating ? "::pg_catalog.text" : "") + "::pg_catalog.numeric, 0) operator(pg_catalog.+) ?";
    }

    private static String cast(String expression, Column column) {
        return "cast(" + expression + " as " + column.type() + ")";
    }

    private static String each(Map<String, String> values, UnaryOperator<String> sql) {
        return values.keySet().stream().map(sql).collect(Collectors.joining(", "));
    }
}

package dev.tidemark.rows;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.Sql;
import dev.tidemark.log.key.RowEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fetches the image of one row at a time. The server measures it first, because the driver takes whatever it is sent. */
final class WideRows {
    private static final Set<String> UNBOUNDED_KINDS = Set.of("text", "json", "bytea", "array", "composite");
    private static final int SMALL_VALUE_BYTES = 8 << 10;

    private final Connection connection;
    private final Shape shape;
    private final List<Column> selected;

    WideRows(Connection connection, Shape shape, List<Column> selected) {
        this.connection = connection;
        this.shape = shape;
        this.selected = selected;
    }

    /** Measuring a stored value does not load it, so most wide rows are found without being printed. */
    String largestStoredValueSql() {
        return selected.stream()
                .filter(column -> UNBOUNDED_KINDS.contains(kindOf(column)))
                .map(column -> ", " + storedSizeSql(column))
                .collect(Collectors.joining("", "greatest(0", ")"));
    }

    /** Null if it has more than {@code maxBytes}. */
    byte @Nullable [] image(RowFilter row, long maxBytes) throws SQLException {
        // Without the offset, the planner would print the image once for each mention.
        var sql = """
                select case when octet_length(image) <= %1$d then image end
                  from (select case when %2$s <= %1$d then %3$s end from %4$s offset 0) wide (image)""";
        return fetch(sql.formatted(maxBytes, largestStoredValueSql(), imageSql(selected), fromSql(row)), row);
    }

    /** The image with null in place of each large value, which is enough to tell who may see the row. */
    byte[] imageOfSmallValues(RowFilter row) throws SQLException {
        var values = selected.stream().map(this::valueIfSmallSql).collect(Collectors.joining(", "));
        var sql = "select %s from (select %s from %s) %s"
                .formatted(imageSql(selected), values, fromSql(row), RowFilter.ALIAS);
        return Objects.requireNonNull(fetch(sql, row));
    }

    private String valueIfSmallSql(Column column) {
        if (shape.keyColumns().contains(column)) {
            return valueSql(column);
        }
        return "case when %2$s > %1$d then null when octet_length(%3$s) <= %1$d then %4$s end as %5$s"
                .formatted(
                        SMALL_VALUE_BYTES,
                        storedSizeSql(column),
                        imageSql(List.of(column)),
                        valueSql(column),
                        Identifier.quote(column.name()));
    }

    private byte @Nullable [] fetch(String sql, RowFilter row) throws SQLException {
        try (var statement = Sql.prepare(connection, sql, row.params().toArray());
                var found = statement.executeQuery()) {
            found.next();
            return found.getBytes(1);
        }
    }

    private String fromSql(RowFilter row) {
        return shape.fromSql() + " " + RowFilter.ALIAS + " where " + row.sql();
    }

    /** pg_column_size gives the compressed size, and the server cannot print a bytea of over 512 MB at all. */
    private static String storedSizeSql(Column column) {
        return (kindOf(column).equals("bytea") ? "octet_length(" : "pg_column_size(") + valueSql(column) + ")";
    }

    private static String imageSql(List<Column> columns) {
        return RowEncoder.imageSql(RowFilter.ALIAS, columns);
    }

    private static String valueSql(Column column) {
        return RowFilter.ALIAS + "." + Identifier.quote(column.name());
    }

    private static String kindOf(Column column) {
        return column.form().path("kind").asText();
    }
}

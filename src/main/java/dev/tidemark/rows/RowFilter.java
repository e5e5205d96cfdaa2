package dev.tidemark.rows;

import java.util.List;
import java.util.stream.Collectors;

/**
 * An SQL condition on a table that is aliased {@link #ALIAS}. It runs with only {@code pg_catalog} on the search path.
 *
 * @param params one for each {@code ?}
 */
public record RowFilter(String sql, List<Object> params) {
    public static final String ALIAS = "t";
    public static final RowFilter ALL = new RowFilter("true", List.of());

    public RowFilter and(RowFilter other) {
        return joined(" and ", List.of(this, other));
    }

    public RowFilter or(RowFilter other) {
        return joined(" or ", List.of(this, other));
    }

    static RowFilter joined(String operator, List<RowFilter> parts) {
        return new RowFilter(
                parts.stream().map(RowFilter::sql).collect(Collectors.joining(")" + operator + "(", "(", ")")),
                parts.stream().flatMap(part -> part.params().stream()).toList());
    }
}

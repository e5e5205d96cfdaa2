package dev.tidemark.capture.schema;

import dev.tidemark.catalog.Column;
import dev.tidemark.db.ddl.SqlToken;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps the values of excluded columns out of a statement's text, where a DEFAULT or USING would put them. */
public final class MaskedStatement {
    private static final Set<String> SIZED_TYPES =
            Set.of("varchar", "varying", "char", "character", "numeric", "decimal", "bit", "timestamp", "timestamptz");

    private MaskedStatement() {}

    /**
     * If the statement may concern one of the columns, each constant and comment in it becomes {@code ?}. Masking only that
     * column's clause would not do: in {@code select 'x' as password} the value comes first.
     */
    public static String of(String sql, Collection<Column> excludedColumns) {
        if (excludedColumns.isEmpty()) {
            return sql;
        }
        var tokens = SqlToken.split(sql);
        if (!mayConcern(tokens, excludedColumns)) {
            return sql;
        }
        var masked = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < tokens.size(); i++) {
            SqlToken token = tokens.get(i);
            if (token.isName() || token.kind() == SqlToken.Kind.SYMBOL || isTypeSize(tokens, i)) {
                continue;
            }
            masked.append(sql, copied, token.from()).append('?');
            // Without standard_conforming_strings, such a string goes on past its apparent end.
            copied = token.text().endsWith("\\'") ? sql.length() : token.to();
            if (copied == sql.length()) {
                break;
            }
        }
        return masked.append(sql, copied, sql.length()).toString();
    }

    /** A change of a type, and a partition's bounds, give values for a column without naming it. */
    private static boolean mayConcern(List<SqlToken> tokens, Collection<Column> columns) {
        var names = columns.stream().map(Column::name).collect(Collectors.toSet());
        // Only the built-in types, which nobody alters, are spelled without their schema.
        boolean hasOwnType = columns.stream().anyMatch(column -> column.type().contains("."));
        return tokens.stream().anyMatch(token -> token.isName() && names.contains(token.text()))
                || has(tokens, "for", "values")
                || (hasOwnType && (has(tokens, "alter", "domain") || has(tokens, "alter", "type")));
    }

    private static boolean has(List<SqlToken> tokens, String first, String second) {
        var words = tokens.stream()
                .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
                .toList();
        return IntStream.range(1, words.size())
                .anyMatch(i -> words.get(i - 1).is(first) && words.get(i).is(second));
    }

    /** As the 10 and the 2 of {@code numeric(10, 2)}. */
    private static boolean isTypeSize(List<SqlToken> tokens, int place) {
        int opener = place >= 3 && tokens.get(place - 1).is(",") ? place - 3 : place - 1;
        return tokens.get(place).kind() == SqlToken.Kind.NUMBER
                && opener >= 1
                && tokens.get(opener).is("(")
                && SIZED_TYPES.stream().anyMatch(tokens.get(opener - 1)::is);
    }
}

package dev.tidemark.rules.condition;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a JWT's claims for rules. */
final class Claims {
    private Claims() {}

    /** The claim's values in the column's normal form. Those that do not fit the column are left out. */
    static Set<String> values(Map<String, Object> claims, String name, RuleColumn column) {
        Object claim = find(claims, name);
        Stream<?> values = claim instanceof Collection<?> list ? list.stream() : Stream.ofNullable(claim);
        return values.filter(value -> value instanceof String || value instanceof Number || value instanceof Boolean)
                .map(value -> column.valueOfInput(value.toString()))
                .filter(Objects::nonNull)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** A dot descends into an object, unless it is part of a name, as in {@code https://example.com/org}. */
    private static @Nullable Object find(Map<?, ?> claims, String name) {
        if (claims.containsKey(name)) {
            return claims.get(name);
        }
        for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            if (claims.get(name.substring(0, dot)) instanceof Map<?, ?> inner) {
                return find(inner, name.substring(dot + 1));
            }
        }
        return null;
    }
}

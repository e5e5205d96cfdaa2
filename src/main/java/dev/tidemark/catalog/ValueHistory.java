package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What migrations have done to a column's values, up to one {@link Shape}. The same column of two shapes therefore says
 * how to get from one to the other, and no entry between them need be read.
 *
 * @param rewrites how often its values became ones that the log cannot work out
 * @param filled the JSON that existing rows got with the column, before any of the casts; null for NULL
 * @param casts those since the last rewrite, oldest first
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record ValueHistory(int rewrites, @Nullable String filled, List<Cast> casts) {
    public static final ValueHistory NONE = filledWith(null);

    public ValueHistory {
        casts = casts == null ? List.of() : List.copyOf(casts);
    }

    public static ValueHistory filledWith(@Nullable String json) {
        return new ValueHistory(0, json, List.of());
    }

    /** How often some values became others since the last rewrite, as they do when an enum's label is renamed. */
    public long replacements() {
        return casts.stream().filter(cast -> cast.kind() == Cast.Kind.REPLACED).count();
    }

    public ValueHistory rewritten() {
        return new ValueHistory(rewrites + 1, null, List.of());
    }

    public ValueHistory then(List<Cast> later) {
        return new ValueHistory(
                rewrites, filled, Stream.concat(casts.stream(), later.stream()).toList());
    }
}

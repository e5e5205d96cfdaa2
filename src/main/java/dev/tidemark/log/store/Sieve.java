package dev.tidemark.log.store;

import dev.tidemark.log.Op;
import dev.tidemark.value.json.JsonBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The row changes that a reader wants, so that the database can pass over the others. Some of those still come
 * through: those that changed a column with a name like one listed.
 *
 * @param ops inserts, updates, deletes or erasures
 * @param columns if not empty, only entries that changed a column with one of these names
 */
public record Sieve(Set<Op> ops, List<String> columns) {
    /** Holds nothing back, so that erase entries come among all others. */
    public static final Sieve OPEN = new Sieve(Set.of(Op.values()), List.of());

    /** Conditions on the log, each after an {@code and}. It adds their parameters. */
    String onEntries(List<Object> params) {
        columns.forEach(name -> params.add(new JsonBuffer().appendString(name).toByteArray()));
        String named = columns.stream()
                .map(name -> "position(?::bytea in changed) > 0")
                .collect(Collectors.joining(" or ", " and (", ")"));
        return " and " + opCondition() + (columns.isEmpty() ? "" : named);
    }

    /** The same on the tallies. */
    String onTallies(List<Object> params) {
        if (columns.isEmpty()) {
            return " and " + opCondition();
        }
        params.add(columns.toArray(String[]::new));
        return " and " + opCondition() + " and changed && ?::text[]";
    }

    private String opCondition() {
        return ops.stream()
                .sorted()
                .map(op -> "'" + (char) op.code() + "'")
                .collect(Collectors.joining(", ", "op in (", ")"));
    }
}

package dev.tidemark.push.write;

import dev.tidemark.db.DatabaseException;
import dev.tidemark.rows.Pipeline;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.SqlText;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Memberships as they stood before a transaction. Until its first write it asks about single values, which is cheap
 * however large a set is. After that the tables show the transaction's own writes, and it can no longer ask.
 */
public final class PriorMemberships implements Membership.Lookup {
    /** The transaction must start again and {@link #loadWhole} first. */
    public static final class AskedTooLate extends RuntimeException {
        private AskedTooLate() {
            super(null, null, false, false);
        }
    }

    private final Pipeline pipeline;
    private final Map<Membership, Map<String, Boolean>> known = new HashMap<>();
    private final Map<Membership, Set<String>> whole = new HashMap<>();
    private boolean written;

    public PriorMemberships(Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public void loadWhole(Condition condition) {
        condition
                .testsOf(Condition.In.class)
                .forEach(in -> whole.computeIfAbsent(in.membership(), set -> read(set, set.valuesSql())));
    }

    void beforeWrite() {
        written = true;
    }

    @Override
    public boolean contains(Membership membership, String value) {
        var all = whole.get(membership);
        if (all != null) {
            return all.contains(value);
        }
        return known.computeIfAbsent(membership, set -> new HashMap<>()).computeIfAbsent(value, asked -> {
            if (written) {
                throw new AskedTooLate();
            }
            return !read(membership, membership.valuesSql(Set.of(asked))).isEmpty();
        });
    }

    private Set<String> read(Membership membership, SqlText query) {
        var comparison = membership.column().kind();
        try {
            return new HashSet<>(
                    pipeline.query(query.text(), row -> comparison.ofStored(row.getString(1)), query.params())
                            .all());
        } catch (SQLException failure) {
            throw new DatabaseException(failure);
        }
    }
}

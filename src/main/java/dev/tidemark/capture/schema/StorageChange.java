package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Member;
import java.util.Map;

/** What the catalogs show of rewrites between two definitions of a table, beyond those that were reported. */
final class StorageChange {
    private final Definition older;
    private final Definition newer;
    private boolean moved;
    private boolean mayHaveConverted;

    StorageChange(Definition older, Definition newer, Map<String, Statement.Rewrite> reported) {
        this.older = older;
        this.newer = newer;
        older.members().forEach((oid, was) -> {
            Member now = newer.members().get(oid);
            if (now == null || !older.isComparableWith(newer) || was.storage() == Member.TRUNCATED) {
                return;
            }
            var rewrite = reported.get(oid);
            if (was.storage() != (rewrite == null ? now.storage() : rewrite.storage())) {
                moved = true;
                // VACUUM FULL, CLUSTER and TRUNCATE keep the TOAST table, if there is one. ALTER TABLE replaces it.
                mayHaveConverted |=
                        was.toast() == 0 || was.toast() != (rewrite == null ? now.toast() : rewrite.toast());
            }
        });
    }

    /** Whether rows went to new files, which also makes the catalogs forget what older rows got for a new column. */
    boolean moved() {
        return moved;
    }

    /** Whether a statement that nobody saw may have given the column other values. */
    boolean mayHaveConverted(Attribute was, Attribute now) {
        return mayHaveConverted && mayBeRetyped(was, now);
    }

    /**
     * A change of type, even to the same one, moves the column's stamp, but so does much else. It also rebuilds the
     * column's default and indexes, so one that has kept its OID rules it out.
     */
    boolean mayBeRetyped(Attribute was, Attribute now) {
        if (was.stamp() == null || now.stamp() == null) {
            return true;
        }
        boolean sameDefault = was.defaultId() != 0 && was.defaultId() == now.defaultId();
        return !was.stamp().equals(now.stamp())
                && !sameDefault
                && newer.indexes().stream()
                        .filter(index -> index.columns().contains(now.name()))
                        .noneMatch(index -> older.indexes().stream().anyMatch(same -> same.id() == index.id()));
    }
}

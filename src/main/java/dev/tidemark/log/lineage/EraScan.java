package dev.tidemark.log.lineage;

import dev.tidemark.catalog.Column;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Picks a row's entries by their values, from the entries of a time when the table had another key, newest first. */
final class EraScan {
    /** A row that exists at the point that the scan has reached. */
    static final class Sought {
        final KnownRow row;

        /** The columns that tell it from other rows. */
        final List<Column> key;

        /** Whether an entry went by that may be its, for all that one can tell. */
        boolean inDoubt;

        Sought(KnownRow row, List<Column> key) {
            this.row = row;
            this.key = key;
        }

        /** Rows without a key that agree in every column are interchangeable. */
        private boolean became(KnownRow after) {
            if (row.fills(key) && after.fills(key) && after.spellsLike(key)) {
                return row.agreesWith(after, key);
            }
            boolean same = row.agreesWith(after, after.shape().capturedColumns());
            inDoubt |= !same;
            return same;
        }
    }

    /** Those not met yet, and those met only in entries without a key. */
    final List<Sought> sought;

    final List<Lineage.KeyAt> keyed = new ArrayList<>();
    final List<FoundRows.Keyless> keyless = new ArrayList<>();

    private final Sought named;
    private final Set<UUID> met = new HashSet<>();

    /** Whether the named values are at this point those of a row that went on to have others. */
    private boolean givenUp;

    /** @param named the request's key, which also stands for rows that had those values when they went */
    EraScan(List<Sought> sought, Sought named, boolean givenUp) {
        this.sought = new ArrayList<>(sought);
        this.named = named;
        this.givenUp = givenUp;
    }

    boolean givenUp() {
        return givenUp;
    }

    void add(Entry entry) {
        var before = KnownRow.in(entry, entry.before());
        var after = KnownRow.in(entry, entry.after());
        boolean hadName = entry.op() != Op.INSERT && named.row.agreesWith(before, named.key);
        boolean hasName = entry.op() != Op.DELETE && named.row.agreesWith(after, named.key);
        var found = entry.op() == Op.DELETE
                ? null
                : sought.stream().filter(row -> row.became(after)).findFirst().orElse(null);
        if (found != null) {
            sought.remove(found);
            take(entry, before, found.key);
        } else if (entry.op() == Op.DELETE ? hadName : hasName && !givenUp) {
            take(entry, before, named.key);
        } else if (hadName != hasName) {
            givenUp = hadName;
        }
        if (entry.op() == Op.INSERT) {
            met.remove(entry.rowId());
        }
    }

    private void take(Entry entry, KnownRow before, List<Column> key) {
        if (entry.key() == null) {
            keyless.add(new FoundRows.Keyless(entry.at(), entry.shape().id()));
            if (entry.op() != Op.INSERT) {
                sought.add(new Sought(before, key));
            }
        } else if (met.add(entry.rowId())) {
            keyed.add(new Lineage.KeyAt(entry.key(), entry.at()));
        }
    }
}

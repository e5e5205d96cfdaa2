package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.NumberSet;
import dev.tidemark.sync.membership.Visibility;
import dev.tidemark.sync.view.TableView;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An entry as one caller sees it.
 *
 * @param previous the place in the log just before it
 * @param before the versions at which the rule admits the old row
 * @param after the same for the new row
 */
record JudgedEntry(Entry entry, TableView table, Position previous, NumberSet before, NumberSet after) {
    static JudgedEntry of(Entry entry, TableView table, Visibility visibility, Position previous) {
        visibility.requireJudgeable(entry);
        return new JudgedEntry(
                entry, table, previous, visibility.versionsBefore(entry), visibility.versionsAfter(entry));
    }

    ItemKey key() {
        return new ItemKey(table.id(), Objects.requireNonNull(entry.key()));
    }

    UUID rowId() {
        return Objects.requireNonNull(entry.rowId());
    }

    /** False for an update of hidden columns, in a row that the caller sees all through the pass. */
    boolean isNoticedIn(PassJudge pass) {
        return entry.op() != Op.UPDATE || !pass.alwaysShows(after) || table.notices(entry);
    }

    byte @Nullable [] oldRow() {
        return project(entry.before());
    }

    byte @Nullable [] newRow() {
        return project(entry.after());
    }

    /** Null if the log lacks some of the values. */
    private byte @Nullable [] project(byte @Nullable [] row) {
        return row == null || entry.erased() != null ? null : table.project(entry.shape(), row);
    }
}

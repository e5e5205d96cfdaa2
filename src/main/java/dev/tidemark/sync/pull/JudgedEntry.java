package dev.tidemark.sync.pull;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.ReloadNeeded;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.membership.TableVisibility;
import dev.tidemark.sync.view.TableView;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An entry as one caller sees it.
 *
 * @param previous the place in the log just before it
 * @param before the sight of the old row
 * @param after the sight of the new row
 */
record JudgedEntry(Entry entry, TableView table, Position previous, Sight before, Sight after) {
    static JudgedEntry of(Entry entry, TableView table, TableVisibility visibility, Position previous) {
        if (!visibility.canJudge(entry)) {
            throw new ReloadNeeded(table.id());
        }
        return new JudgedEntry(entry, table, previous, visibility.before(entry), visibility.after(entry));
    }

    ItemKey key() {
        return new ItemKey(table.id(), table.presentKey(entry.shape(), Objects.requireNonNull(entry.key())));
    }

    UUID rowId() {
        return Objects.requireNonNull(entry.rowId());
    }

    /** False for an update of hidden columns, in a row that the caller sees alike all through the pass. */
    boolean isNoticedIn(PassJudge pass) {
        return entry.op() != Op.UPDATE
                || !pass.alwaysShows(after)
                || table.notices(entry, after.columnsAt(pass.target()));
    }

    /** For a row that the pass wants. */
    byte @Nullable [] oldRow(PassJudge pass) {
        return send(entry.before(), before.columnsAt(pass.target()));
    }

    byte @Nullable [] newRow(PassJudge pass) {
        return send(entry.after(), after.columnsAt(pass.target()));
    }

    /** Null if the log lacks some of the values. */
    private byte @Nullable [] send(byte @Nullable [] row, int columnList) {
        return row == null || entry.erased() != null ? null : table.sendLogged(entry.shape(), row, columnList);
    }
}

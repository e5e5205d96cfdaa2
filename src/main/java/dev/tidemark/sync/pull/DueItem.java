package dev.tidemark.sync.pull;

import dev.tidemark.log.Position;
import dev.tidemark.sync.membership.Sight;
import dev.tidemark.sync.view.TableView;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One key's item in a pass, as worked out from the log. */
final class DueItem {
    final TableView table;
    final ItemKey key;
    final UUID rowId;
    /** Where a page must end if this does not fit. */
    final Position resumeAt;
    /** For the row of an upsert. {@link Sight#NEVER} for a delete. */
    final Sight sight;
    /** Null for a delete, and for an upsert whose row must be read from its table. */
    byte @Nullable [] row;
    /** Whether the row that was read from its table cannot be sent. */
    boolean tooLarge;

    DueItem(JudgedEntry judged, Sight sight, byte @Nullable [] row) {
        table = judged.table();
        key = judged.key();
        rowId = judged.rowId();
        resumeAt = judged.previous();
        this.sight = sight;
        this.row = row;
    }

    boolean isUpsert() {
        return sight != Sight.NEVER;
    }
}

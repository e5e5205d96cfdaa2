package dev.tidemark.sync.pull;

import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.sync.source.Sources;
import dev.tidemark.sync.token.Progress;
import dev.tidemark.sync.view.TableView;
import org.jspecify.annotations.Nullable;

/** Goes through a table's live rows in key order, for a load or a sweep. */
final class TableScan {
    private final Pull pull;
    private final Sources sources;
    private final Progress progress;
    private final PageItems page;
    private final TableView table;

    TableScan(Pull pull, Sources sources, Progress progress, PageItems page) {
        this.pull = pull;
        this.sources = sources;
        this.progress = progress;
        this.page = page;
        table = pull.view().table((int) progress.scanning.first());
    }

    TableView table() {
        return table;
    }

    /** Null if DDL overtook the read. */
    LiveRows.@Nullable Page read(RowQuery query, int rows) {
        var read = sources.liveRows().after(sources.head(), query, progress.cursor, rows, page.roomInBytes());
        return table.sourceIds().anyMatch(pull.refresh()::contains) || !progress.follows(table.id()) ? null : read;
    }

    /** Moves the client past all of the rows. */
    void pass(LiveRows.Page read) {
        if (read.more()) {
            progress.cursor = read.rows().get(read.rows().size() - 1).key();
        } else {
            progress.stopScanning(table.id());
        }
    }
}

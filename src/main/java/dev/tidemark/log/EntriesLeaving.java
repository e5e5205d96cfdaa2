package dev.tidemark.log;

import java.sql.Connection;

/** A CDI event: once its transaction commits, the table's row changes up to the version have left the database. */
public sealed interface EntriesLeaving permits HorizonMove, ArchiveMove {
    Connection connection();

    int tableId();

    long version();
}

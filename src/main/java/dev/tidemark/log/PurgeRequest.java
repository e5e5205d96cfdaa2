package dev.tidemark.log;

import dev.tidemark.auth.Caller;

/** A CDI event: an admin wants a table's entries gone, up to a version, before the request returns. */
public record PurgeRequest(int tableId, long throughVersion, Caller caller) {}

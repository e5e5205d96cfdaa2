package dev.tidemark.audit.erase;

import dev.tidemark.log.lineage.FoundRows;

/** Some rows of one table, or all of them, and what to erase from their entries. */
record ErasureTarget(FoundRows rows, boolean allRows, Selection selection) {}

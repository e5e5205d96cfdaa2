package dev.tidemark.audit.erase;

import dev.tidemark.log.lineage.FoundRows;

/** Some rows of one table, and what to erase from their entries. */
record ErasureTarget(FoundRows rows, Selection selection) {}

package dev.tidemark.log.chain;

import java.util.List;

/**
 * The body of a link that lets some fields of some entries be blank. It holds neither their values nor their key.
 *
 * @param erased all that it may blank: column names, {@code $key}, {@code $actor} and {@code $context}
 * @param redactions a hash of its rows in {@code chain_redaction}
 */
record ErasureRecord(
        long at,
        String actor,
        List<String> erased,
        long entries,
        long firstVersion,
        long lastVersion,
        String redactions) {
    ErasureRecord {
        erased = List.copyOf(erased);
    }

    boolean covers(long version, String name) {
        return version >= firstVersion && version <= lastVersion && erased.contains(name);
    }
}

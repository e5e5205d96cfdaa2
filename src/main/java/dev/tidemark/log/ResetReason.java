package dev.tidemark.log;

import java.util.Locale;

/** Why a table's rows may differ from what its entries add up to. */
public enum ResetReason {
    /** The table's first entry. Unlike the others, it leaves no hole in a history that was being kept. */
    TRACKING_STARTED,
    TRACKING_STOPPED,
    TRACKING_RESUMED,
    /** Other columns are captured from here on, or in another mode. */
    OPTIONS_CHANGED,
    CAPTURE_INTERRUPTED,
    CAPTURE_RESTORED,
    /** A schema change gave existing rows other values. */
    VALUES_REWRITTEN,
    KEY_CHANGED,
    PARTITIONS_CHANGED,
    TABLE_DROPPED,
    TABLE_REPLACED,
    /** A row was too large for the service's heap, or its image could not be read. */
    ROW_UNREADABLE;

    /** As stored in an entry's {@code detail} and served as its {@code reason}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

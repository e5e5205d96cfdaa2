package dev.tidemark.rows;

/**
 * A row as it stands in its table. Both arrays are JSON objects, spelled as the log spells them.
 *
 * @param tooLarge whether {@code row} has null in place of its large values, and so must not be passed on
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are copied into answers and never compared.
public record LiveRow(byte[] key, byte[] row, boolean tooLarge) {
    public LiveRow(byte[] key, byte[] row) {
        this(key, row, false);
    }
}

package dev.tidemark.rows;

/** A row as it stands in its table. Both arrays are JSON objects, spelled as the log spells them. */
@SuppressWarnings("ArrayRecordComponent") // Rows are copied into answers and never compared.
public record LiveRow(byte[] key, byte[] row) {}

package dev.tidemark.catalog;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A column as of one {@link Shape}.
 *
 * @param id stays the same through renames, type changes and restores, and is never reused in its table
 * @param type the SQL spelling, such as {@code numeric(10,2)}
 * @param form the descriptor that {@code ValueType.of} reads
 * @param captured false for an excluded column, whose values must reach no log row or response
 * @param generated true if the database computes it and refuses a written value
 */
public record Column(
        int id, String name, String type, JsonNode form, boolean captured, boolean generated, ValueHistory history) {
    /** A shape of format 1 has no history. */
    public Column {
        history = history == null ? ValueHistory.NONE : history;
    }

    public Column(int id, String name, String type, JsonNode form, boolean captured, boolean generated) {
        this(id, name, type, form, captured, generated, ValueHistory.NONE);
    }

    public Column with(ValueHistory newHistory) {
        return new Column(id, name, type, form, captured, generated, newHistory);
    }
}

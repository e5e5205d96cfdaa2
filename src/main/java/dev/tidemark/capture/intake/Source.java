package dev.tidemark.capture.intake;

import java.nio.charset.StandardCharsets;

/**
 * An intake row's {@code source} column.
 *
 * @param kind an event's {@link Notice.Kind}, or a row's file node, which changes when its ctid loses its meaning
 * @param layout a row's {@link Layout} as JSON, or the id under which that is stored; empty for an event
 */
public record Source(String clusterIdentity, int tableId, String kind, String layout) {
    public boolean spellsOutLayout() {
        return layout.startsWith("{");
    }

    static Source parse(byte[] text) {
        String[] parts = new String(text, StandardCharsets.UTF_8).split(" ", 4);
        return new Source(parts[0], Integer.parseInt(parts[1]), parts[2], parts.length > 3 ? parts[3] : "");
    }
}

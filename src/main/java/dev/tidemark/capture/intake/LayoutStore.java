package dev.tidemark.capture.intake;

import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Resolves the layouts that intake rows carry. It must be thrown away if a round does not commit. */
public final class LayoutStore {
    private static final int MAX_CACHED = 10_000;

    private final Map<String, Layout> byReference = new HashMap<>();
    private final Set<String> registered = new HashSet<>();

    public Optional<Layout> resolve(Connection connection, String reference) throws SQLException {
        Layout layout = byReference.get(reference);
        if (layout != null) {
            return Optional.of(layout);
        }
        if (byReference.size() > MAX_CACHED) {
            byReference.clear();
            registered.clear();
        }
        Optional<String> json = isInline(reference)
                ? Optional.of(reference)
                : Sql.first(
                        connection,
                        "select layout from tidemark.layout where id = ?::int",
                        row -> row.getString(1),
                        reference);
        return json.map(text -> byReference.computeIfAbsent(reference, unused -> StoredJson.read(text, Layout.class)));
    }

    /** Stores an inline layout, so that writers can send its id instead. Returns whether they have yet to learn that. */
    public boolean register(Connection connection, String reference) throws SQLException {
        if (!isInline(reference) || !registered.add(reference)) {
            return false;
        }
        Sql.update(
                connection,
                "insert into tidemark.layout (digest, layout) values (sha256(convert_to(?, 'UTF8')), ?) on conflict do nothing",
                reference,
                reference);
        return true;
    }

    private static boolean isInline(String reference) {
        return reference.startsWith("{");
    }
}

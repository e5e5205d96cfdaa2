package dev.tidemark.capture.intake;

import dev.tidemark.capture.schema.Layout;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Resolves the layouts that intake rows carry, and stores them, so that writers can send an id instead. It must be thrown
 * away if a round does not commit.
 */
public final class LayoutStore {
    private static final int MAX_CACHED = 1_000;

    /** Takes a query that gives the texts as {@code layout}. */
    private static final String STORE = """
            insert into tidemark.layout (digest, layout)
            select digest, layout from (%s offset 0) given, sha256(convert_to(layout, 'UTF8')) digest
             where not exists (select from tidemark.layout known where known.digest = digest.digest)
                on conflict do nothing""";

    private static final String OF_RELATIONS = """
            select tidemark.layout_of(attrelid, int4send(count(*)::int4)
                     || string_agg(oidsend(atttypid) || int4send(-1), '' order by attnum)) as layout
              from pg_attribute where attrelid = any (?::int8[]::oid[]) and attnum > 0 and not attisdropped
             group by attrelid""";

    private final Map<String, Layout> byReference = new HashMap<>();
    private final Set<String> stored = new HashSet<>();

    public Optional<Layout> resolve(Connection connection, Source source) throws SQLException {
        String reference = source.layout();
        Layout layout = byReference.get(reference);
        if (layout != null) {
            return Optional.of(layout);
        }
        if (byReference.size() > MAX_CACHED) {
            byReference.clear();
            stored.clear();
        }
        Optional<String> json = source.spellsOutLayout()
                ? Optional.of(reference)
                : Sql.first(
                        connection,
                        "select layout from tidemark.layout where id = ?::int",
                        row -> row.getString(1),
                        reference);
        return json.map(text -> byReference.computeIfAbsent(reference, unused -> Layout.parse(text)));
    }

    /** Stores the source's layout if it is spelt out. */
    public void store(Connection connection, Source source) throws SQLException {
        if (source.spellsOutLayout() && stored.add(source.layout())) {
            Sql.update(connection, STORE.formatted("select ?::text as layout"), source.layout());
        }
    }

    /** Stores these tables' layouts before their first writer asks. */
    public static void storeAhead(Connection connection, long[] relations) throws SQLException {
        if (relations.length > 0) {
            Sql.update(connection, STORE.formatted(OF_RELATIONS), (Object) relations);
        }
    }

    /**
     * Makes the writers that spell out a layout plan their trigger again, and no others: only their plans depend on the
     * table of layouts. Altering it, even to no effect, discards them, and takes no lock that a writer would wait for.
     */
    public static int replanWriters(Connection connection) throws SQLException {
        return Sql.update(
                connection, "select tidemark.run_own_ddl('alter table tidemark.layout alter id set statistics -1')");
    }
}

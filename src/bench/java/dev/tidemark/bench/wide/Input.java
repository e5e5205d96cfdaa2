package dev.tidemark.bench.wide;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Inputs that nothing was tuned to. Each is built at its size and at ten times that. */
public enum Input {
    NARROW(Grows.ROWS, 10_000, Columns.NARROW),
    COLUMNS(Grows.ROWS, 500, Columns.MANY),
    DOCUMENTS(Grows.ROWS, 50, Columns.DOCUMENT),
    UUID(Grows.ROWS, 10_000, Columns.UUID_KEY),
    COMPOSITE(Grows.ROWS, 10_000, Columns.COMPOSITE_KEY),
    TABLES(Grows.TABLES, 100, Columns.NARROW),
    /** The same without event triggers, as on some managed hosts. */
    CATALOGS(Grows.TABLES, 100, Columns.NARROW),
    /** A quiet table in a busy log. */
    QUIET(Grows.LOG, 100_000, Columns.NARROW),
    /** The same under a snapshot that stays open, so that nothing is vacuumed. */
    SNAPSHOT(Grows.LOG, 50_000, Columns.NARROW),
    /** All rows are written in one transaction. */
    TRANSACTION(Grows.ROWS, 500_000, Columns.NARROW);

    enum Grows {
        ROWS,
        TABLES,
        /** Other tables' entries. */
        LOG
    }

    /** A select list over the row number {@code n}, and the key among it. Every table also has an owner and a quantity. */
    enum Columns {
        NARROW("id", "n as id"),
        MANY(
                "id",
                IntStream.range(3, 300)
                        .mapToObj(i -> (i % 2 == 0 ? "n + " + i : "'text ' || n") + " as c" + i)
                        .collect(Collectors.joining(", ", "n as id, ", ""))),
        DOCUMENT("id", "n as id, (select jsonb_agg(md5(n || '.' || i)) from generate_series(1, 2800) i) as document"),
        UUID_KEY("id", "md5(n::text)::uuid as id"),
        COMPOSITE_KEY("region, day, id", "'region ' || n % 7 as region, date '2026-01-01' + n % 365 as day, n as id");

        final String key;
        final String selectList;

        Columns(String key, String selectList) {
            this.key = key;
            this.selectList = selectList;
        }
    }

    final Grows grows;
    final int size;
    final Columns columns;

    Input(Grows grows, int size, Columns columns) {
        this.grows = grows;
        this.size = size;
        this.columns = columns;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

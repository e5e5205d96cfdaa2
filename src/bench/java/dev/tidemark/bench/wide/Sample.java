package dev.tidemark.bench.wide;

import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.SealerPause;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import dev.tidemark.bench.wide.Input.Grows;
import java.sql.SQLException;

/**
 * One input at one size, in a database and service of its own. The table {@code subject} has had every row inserted and
 * (except in one large transaction) updated, and then one row updated by an actor. Half-way, one row changed its owner,
 * and was deleted and put back. Every table of the schema {@code others} has had a row inserted.
 */
final class Sample implements AutoCloseable {
    /** The rows of the one end user. */
    static final int OWNED = 5;

    /** Always changes the same row. */
    static final String UPDATE_ONE = """
            update subject set quantity = quantity + 1
             where owner = 'ann' and quantity = (select max(quantity) from subject where owner = 'ann')""";

    static final String EVERYTHING = """
            {"tables": [{"table": "subject", "where": "all", "write": ["update"]}]}""";

    private static final int RARE_ROW = OWNED + 1;
    private static final int RARE_ENTRIES = 3;
    private static final int STEADY_ROWS = 1_000;
    private static final int STEPS = 50;

    final Service service;
    final Http admin;
    final Http user;
    final int rows;
    final long entries;
    /** Tokens before the first entry and before the last, and the time of the latter. */
    final String start;

    final String late;
    final String lateInDatabase;
    final String lateTime;
    final long lastVersion;
    /** The key of the row that the last transaction changed, as JSON. */
    final String key;

    final Library library;
    final double trackingMillis;
    final double sealingMillis;
    final double upkeepMillis;
    private final Input input;
    private final Session snapshot;
    private final int others;
    private int quantity = 1_000;

    Sample(Service service, Input input, int size) throws Exception {
        this.service = service;
        this.input = input;
        admin = service.admin();
        user = service.user("ann");
        rows = input.grows == Grows.ROWS ? Math.max(size, 2 * RARE_ROW) : STEADY_ROWS;
        entries = (input == Input.TRANSACTION ? 1L : 2L) * rows + RARE_ENTRIES + 1;
        snapshot = service.connect();
        others = input.grows == Grows.TABLES ? size : 1;
        createTables();
        trackingMillis = 1e3 * Timing.seconds(this::track);
        if (input == Input.SNAPSHOT) {
            snapshot.run("begin isolation level repeatable read; select pg_current_snapshot()");
        }

        start = service.token("subject");
        long version = service.seal();
        int noise = input.grows == Grows.LOG ? size / STEPS : 0;
        long released = SealerPause.during(service, () -> write(noise));
        service.seal();
        sealingMillis = (System.nanoTime() - released) / 1e6;

        var token = admin.json("/v1/token?table=subject");
        late = token.required("token").asText();
        lateInDatabase = admin.json("/v1/token").required("token").asText();
        lateTime = token.required("committedAt").asText();
        service.sql().run("begin; set local tidemark.actor = 'editor'; " + UPDATE_ONE + "; commit");
        lastVersion = service.seal();
        key = admin.json("/v1/changes?table=subject&since=" + late)
                .requiredAt("/items/0/key")
                .toString();
        Check.count("log entries", entries + others + (long) noise * STEPS, service.entriesAfter(version));
        library = new Library(user, key);
        // The service does both by itself within a minute or so.
        upkeepMillis = 1e3 * Timing.seconds(service::catchUp);
        service.settle();
    }

    /** Above every quantity that the user's rows have had. */
    int nextQuantity() {
        quantity += 1_000;
        return quantity;
    }

    @Override
    public void close() throws SQLException {
        library.close();
        snapshot.close();
    }

    private void createTables() throws Exception {
        Session sql = service.sql();
        sql.run("create table subject as " + select(1, 0));
        sql.run("alter table subject add primary key (" + input.columns.key + "); create index on subject (owner)");
        sql.run("create schema others; create table spare (id int primary key)");
        for (int i = 0; i < others; i++) {
            sql.run("create table others.t" + i + " (id bigserial primary key, note text)");
        }
    }

    private void track() throws Exception {
        if (input == Input.CATALOGS) {
            service.sql().run("select tidemark.remove_event_triggers()");
        }
        admin.send("PUT", "/v1/schemas/others", "{}");
        service.track("subject");
        service.shareByOwner("subject");
        admin.send("PUT", "/v1/collections/everything", EVERYTHING);
    }

    private void write(int noise) throws SQLException {
        Session sql = service.sql();
        for (int i = 0; i < others; i++) {
            sql.run("insert into others.t" + i + " (note) values ('first')");
        }
        boolean atOnce = input == Input.TRANSACTION;
        if (atOnce) {
            sql.run("begin");
        }
        for (long step = 0; step < STEPS; step++) {
            sql.run("insert into subject " + select(rows * step / STEPS + 1, rows * (step + 1) / STEPS));
            sql.run("insert into others.t0 (note) select md5(n::text) from generate_series(1, " + noise + ") n");
            if (step == STEPS / 2) {
                sql.run("update subject set owner = 'nobody' where owner = 'user-" + RARE_ROW + "';"
                        + "delete from subject where owner = 'nobody';"
                        + "insert into subject " + select(RARE_ROW, RARE_ROW));
            }
        }
        sql.run(atOnce ? "commit" : "update subject set quantity = quantity + 1");
    }

    private String select(long first, long last) {
        return "select %s, case when n <= %d then 'ann' else 'user-' || n end as owner, n as quantity from generate_series(%d, %d) n"
                .formatted(input.columns.selectList, OWNED, first, last);
    }
}

package dev.tidemark.bench.work;

import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.rig.Rig;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;

/**
 * A service with fifty days of history. Writing and sealing millions of changes takes minutes, so a few thousand are
 * written, and their entries are copied in SQL under other keys. Only the first rows are in the table.
 */
final class CopiedLog {
    static final String TABLE = "copied";

    /** All ids have nine digits, so that another can be written over one without moving the rest of an entry. */
    static final int FIRST_ID = 100_000_000;

    private static final int ROWS = 1000;
    private static final int ENTRIES_PER_ROW = 4;

    /** Takes the version before the written entries, their last, the number of copies, and the rows of each. */
    private static final String COPIES = """
            create function pg_temp.time_of(version bigint) returns timestamptz stable
              return now() - interval '50 days' * (1 - version / (%2$d + (%2$d - %1$d) * %3$d + 1.0));
            update tidemark.commit set committed_at = pg_temp.time_of(version), sealed_at = pg_temp.time_of(version);
            update tidemark.log set committed_at = pg_temp.time_of(version);
            truncate tidemark.chain, tidemark.chain_segment, tidemark.tally;
            update tidemark.tally_progress set version = 0;

            insert into tidemark.commit (version, committed_at, sealed_at, entries, anchor)
            select v, pg_temp.time_of(v), pg_temp.time_of(v), entries, false
              from generate_series(1, %3$d) copy, tidemark.commit, lateral (select version + copy * (%2$d - %1$d)) later (v)
             where version > %1$d;

            create temporary table written as
            select *, (convert_from(key, 'UTF8')::json ->> 'id')::bigint as id from tidemark.log where version > %1$d;
            do $$ begin for copy in 1..%3$d loop
              insert into tidemark.log (version, committed_at, position, table_id, shape_id, shared_head, shared_tail, op,
                                        row_id, key, changed, before, after, actor, db_user)
              select v, pg_temp.time_of(v), position, table_id, shape_id, shared_head, shared_tail, op,
                     encode(int4send(table_id) || int4send(0) || int8send(n), 'hex')::uuid,
                     overlay(key placing n::text::bytea from 8), changed, before,
                     overlay(after placing n::text::bytea from 8), 'user-' || nullif(v %% 50, 0), db_user
                from written, lateral (select version + copy * (%2$d - %1$d), id + copy * %4$d) later (v, n);
            end loop; end $$""";

    private CopiedLog() {}

    static Service start(Rig rig, int entries) throws Exception {
        String database = rig.newDatabase();
        long before;
        long last;
        try (Service writer = rig.start(database)) {
            var items = Items.tracked(writer, TABLE);
            before = writer.seal();
            items.insertInTransactions(FIRST_ID, ROWS);
            for (int i = 1; i < ENTRIES_PER_ROW; i++) {
                items.updateInTransactions(FIRST_ID, ROWS);
            }
            last = writer.seal();
        }
        try (Session sql = rig.postgres().connect(database)) {
            sql.run(COPIES.formatted(before, last, entries / (ROWS * ENTRIES_PER_ROW) - 1, ROWS));
        }
        Service service = rig.start(database);
        service.settle();
        long counted = service.admin().json("/v1/activity").required("total").asLong();
        Check.that(counted > entries - ROWS * ENTRIES_PER_ROW, "The service counts only " + counted + " entries.");
        return service;
    }
}

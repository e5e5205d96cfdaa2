package dev.tidemark.bench.work;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;

/** The WAL of updates that are each a transaction, until they are sealed, chained, tallied and vacuumed from the intake. */
public final class WalBytes {
    /** 100 KB that do not compress, between two columns that change. */
    private static final String DOCUMENTS = """
            create table wal_documents (id int primary key, views int, body text, seen_at timestamptz);
            insert into wal_documents
            select 1, 0, string_agg(md5(n::text), ''), now() from generate_series(1, 3200) n""";

    /** What this update cost when each step stored whole rows, measured by this row. */
    private static final double WHOLE_ROWS_KILOBYTES = 656;

    private final Service service;
    private final Session sql;

    private WalBytes(Service service) {
        this.service = service;
        sql = service.sql();
    }

    public static void run(Bench bench) throws Exception {
        var wal = new WalBytes(bench.rig().service());
        wal.smallRows(bench);
        wal.largeValue(bench);
    }

    private void smallRows(Bench bench) throws Exception {
        int rows = bench.scaled(10_000);
        var plain = Items.create(sql, "wal_plain");
        var ours = Items.create(sql, "wal_ours");
        plain.insert(1, rows);
        ours.insert(1, rows);
        service.track(ours.name());
        double untracked = perUpdate(plain.updateWhere() + "id = ?", rows);
        long version = service.seal();
        double tracked = perUpdate(ours.updateWhere() + "id = ?", rows);
        Check.count("log entries", rows, service.entriesAfter(version));
        bench.report()
                .compare(
                        "WAL for a single-row update, sealed and chained",
                        "B",
                        tracked,
                        "untracked",
                        untracked,
                        Target.atMost(3.5));
    }

    private void largeValue(Bench bench) throws Exception {
        int updates = bench.scaled(200);
        String update = "update wal_documents set views = ?, seen_at = now()";
        sql.run(DOCUMENTS);
        service.track("wal_documents");
        perUpdate(update, 1);
        long logBytes = logBytes();
        double wal = perUpdate(update, updates);
        String work = " for an update beside an unchanged 100 KB column";
        bench.report().compare("WAL" + work, "KB", wal / 1e3, "whole rows", WHOLE_ROWS_KILOBYTES, Target.atMost(0.4));
        bench.report()
                .compare(
                        "Log" + work,
                        "B",
                        (logBytes() - logBytes) / (double) updates,
                        "the target",
                        2_000,
                        Target.atMost(1));
    }

    /** The statement's parameter counts from 1. */
    private double perUpdate(String update, int updates) throws Exception {
        settle();
        String start = sql.text("select pg_current_wal_insert_lsn()");
        try (var statement = sql.connection().prepareStatement(update)) {
            for (int n = 1; n <= updates; n++) {
                statement.setLong(1, n);
                statement.executeUpdate();
            }
        }
        settle();
        return sql.number("select pg_current_wal_insert_lsn() - '" + start + "'") / (double) updates;
    }

    /** No checkpoint, whose page images would depend on how many updates follow it. */
    private void settle() throws Exception {
        service.catchUp();
        sql.run("vacuum tidemark.intake");
    }

    private long logBytes() throws Exception {
        return sql.number("""
                select sum(pg_total_relation_size(oid)) from pg_class
                 where relnamespace = 'tidemark'::regnamespace and relkind = 'r' and relname ~ '^(log|commit|chain|tally)'""");
    }
}

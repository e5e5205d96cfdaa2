package dev.tidemark.bench.work;

import dev.tidemark.bench.rig.Session;
import java.sql.SQLException;

/** A PgQ queue, fed by its C trigger with old rows kept. No ticker or consumer runs, so only the writer pays. */
record PgQ(Session sql, String queue) {
    static PgQ create(Session sql, String queue) throws SQLException {
        sql.run("create extension if not exists pgq; select pgq.create_queue('" + queue + "')");
        return new PgQ(sql, queue);
    }

    void capture(String table) throws SQLException {
        sql.run("""
                create trigger pgq after insert or update or delete on %s
                   for each row execute function pgq.jsontriga('%s', 'backup')""".formatted(table, queue));
    }

    long events() throws SQLException {
        return sql.number("select count(*) from " + sql.text("select pgq.current_event_table('" + queue + "')"));
    }
}

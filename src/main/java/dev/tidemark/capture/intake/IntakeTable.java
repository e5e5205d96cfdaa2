package dev.tidemark.capture.intake;

/**
 * Where changes wait to be sealed: the intake, or one queue of those that were set aside. Its methods give SQL.
 *
 * @param condition picks its rows from the table
 * @param order a transaction's place in the sealing order, over the columns of {@link #transactions}
 */
public record IntakeTable(String name, String condition, String order) {
    public static final IntakeTable INTAKE = new IntakeTable("tidemark.intake", "true", "max(seq)");

    /** A condition for rows whose change may be toasted, so that reading any field fetches all of it. */
    public static final String IS_LARGE = "pg_column_size(change) > 8000";

    public static IntakeTable setAside(long queue) {
        return new IntakeTable("tidemark.set_aside", "queue = " + queue, "xid::text::int8");
    }

    /** Large rows come without their bodies, which are fetched one by one. That bounds a batch in bytes. */
    String rows(String where) {
        return select(condition + " and " + where);
    }

    /** Given any other condition, the planner might choose its index over the place. */
    String rowAt(String tid) {
        return select("ctid = " + tid);
    }

    /**
     * A restored intake can hold another cluster's transaction ids, so the cluster is part of a transaction's identity. The
     * fields are picked before grouping, which would otherwise sort whole rows.
     */
    String transactions(String where) {
        return """
                select xid, xid::text::int8 as number, home, %s as last_seq, count(*) as changes,
                       (extract(epoch from max(at)) * 1000000)::int8 as last_micros,
                       bool_or(has_old) and bool_or(has_new) and count(*) > 1 as revisits
                  from (select xid, left((c).source, 8) collate "C" as home, (c).seq, (c).at,
                               (c).old_tid is not null as has_old, (c).new_tid is not null as has_new
                          from (%s) waiting offset 0) narrow
                 group by xid, home""".formatted(order, rows(where));
    }

    private String select(String where) {
        return """
                select xid, ctid as tid, case when %1$s then ctid end as place,
                       case when %1$s then tidemark.trimmed(change, 0) else change end as c
                  from %2$s where %3$s offset 0""".formatted(IS_LARGE, name, where);
    }
}

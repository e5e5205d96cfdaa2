package dev.tidemark.capture.intake;

import org.jspecify.annotations.Nullable;

/**
 * The intake rows that a round must look at: those of transactions that finished after an earlier snapshot, all of
 * whose rows were sealed. This only saves passing over dead rows. Without a snapshot it is the whole intake.
 */
public record Backlog(@Nullable String sinceSnapshot) {
    public static final Backlog EVERYTHING = new Backlog(null);

    /** Takes {@link #sinceSnapshot} as its one parameter. */
    public static final String BOUNDS = """
            (select coalesce(pg_snapshot_xmax(since), '0') as first_xid,
                    case when since is null then '9223372036854775807' else pg_snapshot_xmax(pg_current_snapshot()) end as end_xid,
                    array(select xid from pg_snapshot_xip(since) xid
                           where pg_visible_in_snapshot(xid, pg_current_snapshot())) as stragglers
               from (select ?::pg_snapshot as since) given)""";

    private static final String NEWER = "xid >= (select first_xid from bounds) and xid < (select end_xid from bounds)";
    private static final String STRAGGLER = "xid = any ((select stragglers from bounds)::xid8[])";

    /** A condition on the intake, in a statement that has {@link #BOUNDS} as the common table {@code bounds}. */
    static final String CONDITION = "(" + NEWER + " or " + STRAGGLER + ")";

    /** Counts up to {@code most}. Given both halves at once, the planner expects an early match and walks the index. */
    public static String count(int most) {
        return "(select count(*) from (select from tidemark.intake where " + NEWER
                + " union all select from tidemark.intake where " + STRAGGLER + " limit " + most + ") counted)";
    }
}

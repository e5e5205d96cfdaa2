package dev.tidemark.tracking;

import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The statements that put triggers on users' tables and take them off. Each runs in the caller's transaction. */
final class TriggerStore {
    private static final String STRAYS = """
            with carried as materialized (
              select tidemark.table_id_of(tgargs) as table_id, array_agg(tgrelid) as relations
                from pg_trigger where tgfoid = 'tidemark.capture_truncate'::regproc group by 1)
            select table_id, keep
              from carried
              join tidemark.table_state s using (table_id),
                   tidemark.locate(table_id, (select tidemark.home())) located,
                   lateral (select case when s.status = 'SUSPENDED' and tidemark.refusal(located) is not null
                                     then '{}' else tidemark.members_of(located) end as keep) kept
             where located is not null and not relations <@ keep
            union all
            -- A swap tool copied the trigger to another table, and then dropped the original.
            select table_id, '{}' from carried join tidemark.table_state s using (table_id)
             where s.status = 'DROPPED' and (select bool_and(tidemark.attached_id(r) is distinct from table_id) from unnest(relations) r)""";

    private TriggerStore() {}

    /**
     * The application's writes queue behind a lock that we are waiting for, so we give up quickly, and before
     * PostgreSQL's deadlock check could pick one of them as its victim. A replica that freezes with a lock loses it.
     */
    static void limitLockWaits(Connection connection) throws SQLException {
        Sql.execute(connection, """
                set local lock_timeout = '400ms'; set local idle_in_transaction_session_timeout = '5s';
                set local search_path = pg_catalog, pg_temp""");
    }

    /** Waits for the table's open writes, and keeps new ones and other trackers out until commit. */
    static void lock(Connection connection, long relation) throws SQLException {
        Sql.update(connection, "select tidemark.await_open_transactions(tidemark.members_of(?::oid), false)", relation);
        Sql.execute(
                connection,
                Sql.one(
                        connection,
                        "select format('lock table %s in share row exclusive mode', ?::oid::regclass)",
                        row -> row.getString(1),
                        relation));
    }

    /** The row is claimed apart, since a select list runs before its row lock. The doubt makes the next round look. */
    static int repair(Connection connection, int tableId) throws SQLException {
        // A trigger that is not sound must be dropped, which waits for readers too.
        Sql.update(connection, """
                select tidemark.await_open_transactions(
                         members, exists (select from tidemark.triggers_of(id, members) where not sound))
                  from (select ?::integer) asked (id), tidemark.members_of(tidemark.locate(id, tidemark.home())) members""", tableId);
        return Sql.update(connection, """
                with claimed as materialized (
                  select id from tidemark.tracked_table where id = ? and wanted for update skip locked)
                select tidemark.attach_triggers(id, relation, tidemark.members_of(relation)), tidemark.note(0, 'DOUBT', '{}')
                  from claimed, tidemark.locate(id, tidemark.home()) relation
                 where relation is not null and tidemark.refusal(relation) is null""", tableId);
    }

    /**
     * Triggers on detached partitions, copies loaded from a dump, and suspended tables, which get them back when they can
     * be tracked again. Gives the ids that they carry.
     */
    static List<Integer> tablesWithStrays(Connection connection) throws SQLException {
        return Sql.list(connection, "select table_id from (" + STRAYS + ") strays", row -> row.getInt(1));
    }

    /** One table to a transaction: its writers would otherwise wait while we wait for the next. */
    static int dropStrays(Connection connection, int tableId) throws SQLException {
        return Sql.update(
                connection,
                "select tidemark.detach_triggers(table_id, keep) from (" + STRAYS + ") strays where table_id = ?",
                tableId);
    }

    /** Tables in tracked schemas, or with a name that a tracked table had, that no event trigger has picked up. */
    static List<Long> newcomers(Connection connection) throws SQLException {
        return Sql.list(connection, """
                with place (schema_name, table_name) as (
                  select name::name, null::name from tidemark.tracked_schema where wanted
                  union
                  select schema_name, table_name from tidemark.former_name where successor_id is null
                ), bare as materialized (
                  select distinct c.oid
                    from place
                    join pg_namespace n on n.nspname = schema_name
                    join pg_class c on c.relnamespace = n.oid and c.relname = coalesce(table_name, c.relname)
                   where c.relkind in ('r', 'p') and not c.relispartition
                     and not exists (select from tidemark.table_state where relation = c.oid and home = (select tidemark.home())))
                select oid::int8 from bare
                 where coalesce(tidemark.refusal(oid), tidemark.missing_right(oid), tidemark.known_id(oid)::text) is null
                   and tidemark.is_newcomer(oid)
                 order by 1
                """, row -> row.getLong(1));
    }

    /** Planned tables that have come, and that no event trigger has picked up. */
    static List<Long> plannedArrivals(Connection connection) throws SQLException {
        return Sql.list(connection, """
                select c.oid::int8
                  from tidemark.planned_table
                  join pg_namespace n on nspname = schema_name
                  join pg_class c on relnamespace = n.oid and relname = table_name
                 where options is not null and coalesce(tidemark.refusal(c.oid), tidemark.missing_right(c.oid)) is null
                   and not exists (select from tidemark.tracked_table where wanted and id = tidemark.known_id(c.oid))
                 order by 1""", row -> row.getLong(1));
    }

    /**
     * Hands over the plans that committed just after the sealer had met their tables. Returns whether any plan still waits
     * for a table.
     */
    static boolean handOverLatePlans(Connection connection) throws SQLException {
        Sql.update(connection, """
                with late as (
                  delete from tidemark.planned_table p using tidemark.table_state s
                   where (p.schema_name, p.table_name) = (s.schema_name, s.table_name)
                     and p.options is not null and s.status in ('CAPTURING', 'INTERRUPTED')
                  returning s.table_id, p.options)
                select tidemark.note(table_id, 'OPTIONS', jsonb_build_object('options', options)) from late""");
        return Sql.one(
                connection,
                "select exists (select from tidemark.planned_table where options is not null)",
                row -> row.getBoolean(1));
    }

    static int adopt(Connection connection, long relation) throws SQLException {
        lock(connection, relation);
        return Sql.update(connection, "select tidemark.adopt_late(?::oid, '{}')", relation);
    }
}

-- The entries of /v1/changes, for SQL. The columns are json because jsonb refuses \u0000, which a row may hold.
create or replace view tidemark.changes as
select l.version,
       l.position,
       l.committed_at,
       pg_catalog.format('%I.%I', s.body ->> 'schema', s.body ->> 'name') as "table",
       case l.op when 'I' then 'insert' when 'U' then 'update' when 'D' then 'delete'
                 when 'T' then 'truncate' when 'S' then 'ddl' when 'R' then 'reset' end as op,
       pg_catalog.convert_from(l.key, e.encoding)::json as key,
       pg_catalog.convert_from(l.previous_key, e.encoding)::json as previous_key,
       pg_catalog.convert_from(l.changed, e.encoding)::json as changed,
       pg_catalog.convert_from(
         case when l.shared_head is null then l.before
              else pg_catalog.substr(l.after, 1, l.shared_head) || l.before
                   || pg_catalog.substr(l.after, pg_catalog.octet_length(l.after) - l.shared_tail + 1) end,
         e.encoding)::json as before,
       pg_catalog.convert_from(l.after, e.encoding)::json as after,
       d.detail ->> 'reason' as reason,
       d.detail ->> 'command' as command,
       d.detail ->> 'statement' as statement,
       d.detail -> 'diff' as diff,
       pg_catalog.convert_from(l.erased, e.encoding)::json as erased,
       l.actor,
       pg_catalog.convert_from(l.context, e.encoding)::json as context,
       l.db_user,
       l.db_role,
       l.position = (select max(position) from tidemark.log where version = l.version) as last,
       d.detail -> 'beforeText' as before_text
  from tidemark.assembled_log l
  -- The shape's id alone would be right. Its table and its versions let a query for one "table" use the index by table.
  -- With "=", the planner could hash the join, and would then read the whole log for a small table beside a large one.
  join (select id, table_id, body, version as first_version,
               lead(version, 1, 9223372036854775807) over (partition by table_id order by id) as last_version
          from tidemark.shape) s
    on l.shape_id between s.id and s.id and l.table_id between s.table_id and s.table_id
       and l.version between s.first_version and s.last_version
  left join tidemark.horizon h on h.table_id = l.table_id
 -- With a constant here, a condition such as (after ->> 'n')::int > 0 would depend on the log alone, and could be
 -- tested on other tables' entries before the join drops them. This way it waits for the join, or sees null.
 cross join lateral (select case when s.id = l.shape_id then 'UTF8'::name end as encoding) e
 cross join lateral (select pg_catalog.convert_from(l.detail, e.encoding)::json as detail) d
 -- Entries below a horizon are being deleted, so what is left of them has holes.
 where (l.op = 'S' or l.version > coalesce(h.version, 0)) and l.op <> 'E';

comment on view tidemark.changes is
  'The entries that are in the database. Archived inserts, updates and deletes are only in the archive''s files.';

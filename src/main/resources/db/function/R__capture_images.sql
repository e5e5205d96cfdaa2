-- The work of capture_row. The planner inlines both functions below and folds all that concerns the table into
-- constants, which leaves one call of append_change. PL/pgSQL would be compiled and kept for each row type.
-- Their bodies are read on the writer's search_path, so every function, type and operator must be qualified.

create or replace function tidemark.capture_with_source(
  p_old anyelement, p_new anyelement, p_old_tid tid, p_new_tid tid, p_fired_on oid, p_arguments text[],
  p_relation oid, p_source text)
returns boolean language sql as $$
  -- p_relation and p_source are constants, and null if the writer's snapshot is too old to tell them.
  -- One sample shows whether DateStyle and extra_float_digits lose anything. Asking for both would double the plan's size.
  select tidemark.append_change(
    coalesce(p_relation, p_fired_on), p_old_tid, p_new_tid,
    coalesce(p_source, tidemark.current_source(p_new, p_fired_on, coalesce(p_arguments[0]::pg_catalog.int4, 0))),
    case when tidemark.ignores_search_path(p_relation)
          and pg_catalog.concat(pg_catalog.date '2000-01-02', pg_catalog.float4 '1.0000001')
              operator(pg_catalog.=) '2000-01-021.0000001'
      then pg_catalog.concat(p_old, p_new)
      else tidemark.pinned_images(p_old, p_new) end,
    case when p_source is null or pg_catalog.strpos(p_source, '{') operator(pg_catalog.>) 0
      then 'tidemark.layout'::pg_catalog.regclass end)
$$;

create or replace function tidemark.capture_images(
  p_old anyelement, p_new anyelement, p_old_tid tid, p_new_tid tid, p_fired_on oid, p_arguments text[])
returns boolean language sql as $$
  -- "case when false then p_new end" is a constant null of the row type, so the calls that take it are folded.
  -- A plan that holds a table's OID as a constant is thrown away whenever that table changes, which keeps them true.
  select tidemark.capture_with_source(
    p_old, p_new, p_old_tid, p_new_tid, p_fired_on, p_arguments,
    tidemark.relation_of_field(row(case when false then p_new end)),
    tidemark.source_of(
      tidemark.relation_of_field(row(case when false then p_new end)), row((case when false then p_new end).*), null))
$$;

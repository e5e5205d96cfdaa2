create or replace function tidemark.source_of(p_relation oid, p_nulls record, p_table_id integer) returns text
language plpgsql immutable set search_path = pg_catalog, pg_temp as $$
-- What the sealer needs to read an image of one of p_relation's rows: "<home> <table id> <file node> <layout>".
-- p_nulls is an anonymous row with a null of each column's type. Those types come from the writer's own plan, so they
-- are current whatever its snapshot. Without p_table_id, the result is null unless the catalogs give the id beyond doubt.
-- With it, the layout is spelt out, which makes the service tell such a writer to plan again; see LayoutStore.
-- Declared immutable so that the planner folds it; see capture_images.
declare
  v_layout text := tidemark.layout_of(p_relation, record_send(p_nulls));
begin
  -- pg_get_triggerdef is null for a trigger that only an old snapshot still sees. A foreign partition has no file node.
  return tidemark.home()
    || ' ' || coalesce(p_table_id, (select min(tidemark.table_id_of(tgargs)) from pg_trigger
                                     where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc
                                    having count(*) = 1 and bool_and(pg_get_triggerdef(oid) is not null)))
    || ' ' || coalesce(pg_relation_filenode(p_relation), 0)
    || ' ' || coalesce((select id::text from tidemark.layout
                         where digest = sha256(convert_to(v_layout, 'UTF8')) and p_table_id is null), v_layout);
end $$;

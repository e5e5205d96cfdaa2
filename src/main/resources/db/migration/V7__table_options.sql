-- The names that tracked tables gave up, by a rename or a drop, and where in the log. Only the sealer writes it.
create table tidemark.former_name (
  table_id     integer not null,
  schema_name  name not null,
  table_name   name not null,
  version      bigint not null,
  position     integer not null,
  committed_at timestamptz not null,
  -- The table that took the name, and with it the options.
  successor_id integer,
  primary key (table_id, version)
);
create unique index former_name_vacant on tidemark.former_name (schema_name, table_name) where successor_id is null;

-- False once tracking was stopped. The options stay for when it resumes.
alter table tidemark.tracked_schema add wanted boolean not null default true;

-- A schema resumes only the tables that it stopped itself.
update tidemark.tracked_table set via_schema = false where not wanted;

-- A table's options move into the sealer's memory of it, as TableOptions.java reads them. Format 1 had one set: the
-- table's own, or a copy of its schema's. A table with its own gets only the schema's exclusions on top, so that the
-- upgrade shortens no retention.
with layered as (
  select s.table_id, s.memory, shape.body, t.options as asked,
         case when t.via_schema then coalesce(wish.options, '{}')
              else jsonb_strip_nulls(jsonb_build_object('excludeColumns', wish.options -> 'excludeColumns')) end as of_schema
    from tidemark.table_state s
    join tidemark.tracked_table t on t.id = s.table_id
    join tidemark.shape on shape.id = s.shape_id
    left join tidemark.tracked_schema wish on wish.name = s.schema_name::text
), split as (
  select table_id, of_schema,
         (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(asked)
           where value is distinct from of_schema -> key) as own,
         -- Excluded columns that were renamed. The list kept their old names.
         (select jsonb_agg(c -> 'name') from jsonb_array_elements(body -> 'columns') with ordinality listed (c, place)
           where not (c -> 'captured')::boolean and not asked ? 'includeColumns'
             and not coalesce(asked -> 'excludeColumns', '[]') ? (c ->> 'name')
             and not (memory #> array['definition', 'columns', (place - 1)::text, 'virtual'])::boolean) as renamed
    from layered)
update tidemark.table_state s
   set memory = jsonb_set(memory, '{options}', jsonb_build_object(
         'own', own || jsonb_strip_nulls(jsonb_build_object('excludeColumns', coalesce(own -> 'excludeColumns', '[]') || renamed)),
         'schema', of_schema, 'inherited', '[]'::jsonb, 'secrets', '[]'::jsonb, 'aliases', '{}'::jsonb))
  from split where split.table_id = s.table_id;

alter table tidemark.tracked_table drop options;

-- Has the sealer apply those options to each table, which leaves out its secrets but for those that a collection names.
-- A transaction id of its own and the sequence value 0 put this before the writes that wait in the intake.
do $$
begin
  if not exists (select from tidemark.table_state) then
    return;
  end if;
  with recursive node (table_id, item) as (
    select (rule -> 'tableId')::integer, rule from tidemark.collection, jsonb_array_elements(rules) rule
    union all
    select coalesce((child -> 'tableId')::integer, table_id), child
      from node, jsonb_array_elements(
             jsonb_build_array(item -> 'where', item -> 'writeWhere', item -> 'membership') || coalesce(item -> 'parts', '[]')) child
     where jsonb_typeof(child) = 'object'
  ), named (table_id, column_id) as (
    select table_id, jsonb_array_elements(
             jsonb_build_array(item #> '{column,id}', item -> 'columnId')
             || coalesce(item -> 'columnIds', '[]') || coalesce(item -> 'writeColumnIds', '[]'))
      from node)
  insert into tidemark.intake (xid, change)
  select '3', jsonb_populate_record(null::tidemark.captured, jsonb_build_object(
           'seq', 0, 'at', 'epoch', 'source', concat_ws(' ', s.home, s.table_id, 'KEEP'),
           'db_user', session_user, 'db_role', 'none',
           'body', jsonb_build_object('options', jsonb_build_object('keepColumns', array(
             select c -> 'name' from jsonb_array_elements(shape.body -> 'columns') c
              where (c -> 'captured')::boolean and (s.table_id, c -> 'id') in (table named))))::text))
    from tidemark.table_state s join tidemark.shape on shape.id = s.shape_id;
end $$;

-- The successor is a migration's copy of the table, and stands for it even while the table is kept under another name.
alter table tidemark.former_name add by_copy boolean not null default false;

update tidemark.table_state
   set memory = jsonb_set(memory, '{options,inSchema}', 'true')
 where schema_name::text in (select name from tidemark.tracked_schema where wanted);

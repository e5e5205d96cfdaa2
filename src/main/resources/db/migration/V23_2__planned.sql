-- What a configuration document asks of a table that is not there yet. The sealer takes the row when a table gets the name.
create table tidemark.planned_table (
  schema_name name not null,
  table_name  name not null,
  -- Null if the table is to stay untracked, even in a tracked schema.
  options     jsonb,
  primary key (schema_name, table_name)
);

-- A document's collection that names something that is not there yet. It is saved as soon as it can be.
create table tidemark.planned_collection (
  name     text primary key,
  request  json not null,
  asked_by text not null
);

-- The SHA-256 of the last TIDEMARK_CONFIG_FILE that was applied.
alter table tidemark.settings add config_file_hash text;

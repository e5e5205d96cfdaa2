alter table tidemark.collection
  -- The database role that pushes write as. Null for the service's own.
  add run_as text,
  -- The qualified names of the SQL functions that devices may call.
  add functions jsonb not null default '[]';

-- What the transaction's calls returned, as JSON. Null if it had none, and whenever result is.
alter table tidemark.push_receipt add calls text;

-- The key of each row that a device inserted under a name of its own. Written in the same transaction as the row.
create table tidemark.push_ref (
  -- A digest of the user, the client's id and the name.
  id         uuid primary key,
  applied_at timestamptz not null default now(),
  -- The row as the log names it, for erasures.
  row_id     uuid not null,
  -- The table's id and the key's values by column id, as JSON.
  new_row    text not null
);
create index push_ref_rows on tidemark.push_ref (row_id);

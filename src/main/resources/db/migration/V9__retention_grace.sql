-- Each table's retention as cleanup last saw it, and those that it had in the day before.
create table tidemark.retention_seen (
  table_id    integer not null,
  retention   text not null,
  -- Null for the present one.
  replaced_at timestamptz,
  primary key (table_id, retention)
);

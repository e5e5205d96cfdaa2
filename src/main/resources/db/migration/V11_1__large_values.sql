-- A large value that a row keeps through many entries is stored here once.
create table tidemark.log_value (
  -- A salted hash of the row's id and the value, so that no two rows share one and an erasure need look at no other row.
  id           uuid primary key,
  table_id     integer not null,
  row_id       uuid not null,
  -- Of the newest entry that holds it. The value is purged with that entry.
  last_version bigint not null,
  value        bytea not null
) with (
  -- Keeps even a well compressed value out of the row, which each new entry rewrites.
  toast_tuple_target = 128
);
create index log_value_by_age on tidemark.log_value (table_id, last_version);
create index log_value_by_row on tidemark.log_value (row_id);
alter table tidemark.log_value
  alter id set statistics 0, alter row_id set statistics 0, alter row_id set (n_distinct = -0.5), alter value set statistics 0;

-- Null if the entry is whole. Otherwise {"bytes": all that was cut out, "before": cuts, "after": cuts}, where a cut is
-- [the number of stored bytes before it, the id of its log_value].
alter table tidemark.log add large_parts jsonb, alter large_parts set statistics 0;

do $$
begin
  alter table tidemark.log_value alter value set compression lz4;
exception when feature_not_supported then
  -- This server was built without lz4 and keeps its slower default.
end $$;

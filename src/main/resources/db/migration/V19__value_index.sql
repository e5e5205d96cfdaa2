-- Leads from the values that collections' rules test to the entries whose old or new row has them. It is made from the
-- log, and readers go to the log for whatever it lacks. Blocks and their values share one table so that emptying it,
-- which has it rebuilt, cannot leave a block that claims to have no values.
create table tidemark.value_index (
  -- Stands for a table's column and the way that its values are compared.
  column_key     bigint not null,
  -- Of a value, or 0 in the row of the block itself. A column's blocks adjoin, each ending at its "until".
  hash           bigint not null,
  until_version  bigint not null,
  until_position integer not null,

  -- In a value's row: the positions in the block that have it.
  places         bytea,

  -- In a block's row. A hole is a block whose entries have yet to be indexed.
  table_id       integer,
  after_version  bigint,
  after_position integer,
  hole           boolean,
  hashes         bigint[],
  primary key (column_key, hash, until_version, until_position)
);
create index value_index_blocks on tidemark.value_index (table_id, until_version) where table_id is not null;
create index value_index_holes on tidemark.value_index (column_key, until_version, until_position) where hole;
-- Hashes do not compress, and statistics would keep samples of what an erasure deletes.
alter table tidemark.value_index alter hashes set storage external,
  alter hash set statistics 0, alter hashes set statistics 0, alter places set statistics 0;

-- Locked to change the index, so that no block is made twice, or of entries that are being erased.
create table tidemark.value_index_lock (id integer primary key check (id = 1));
insert into tidemark.value_index_lock values (1);

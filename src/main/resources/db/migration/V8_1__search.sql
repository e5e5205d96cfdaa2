-- What a block of about a thousand entries of one table holds, so that a search can pass over it. Searches have these
-- made as they need them, and read the log wherever there is none. So any may be deleted at any time, and all must be
-- when the way that they are hashed changes.
create table tidemark.search_summary (
  table_id       integer not null,
  -- The block is the table's entries after one position and up to another, which all have one shape.
  after_version  bigint not null,
  after_position integer not null,
  until_version  bigint not null,
  until_position integer not null,
  shape_id       integer not null,
  -- The least and the greatest of each column of numbers or times.
  bounds         bytea not null,
  -- Bloom filters: of each column's values, and of each run of five bytes of text.
  whole_values   bytea not null,
  text_runs      bytea not null,
  primary key (table_id, until_version, until_position)
);
-- Filters do not compress, and statistics would keep samples of what an erasure deletes.
alter table tidemark.search_summary
  alter whole_values set storage external, alter text_runs set storage external,
  alter bounds set statistics 0, alter whole_values set statistics 0, alter text_runs set statistics 0;

-- Locked to make summaries and to delete them, so that none is made of entries that are being erased.
create table tidemark.search_lock (id integer primary key check (id = 1));
insert into tidemark.search_lock values (1);

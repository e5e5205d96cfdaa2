-- The database's record of the archive. docs/archive.md has the format of the files.

-- A table's inserts, updates and deletes up to here are in files, and none of them is in the log.
create table tidemark.archive_horizon (
  table_id     integer primary key,
  version      bigint not null,
  -- Of the table's last entry in that version.
  position     integer not null,
  committed_at timestamptz not null
);

-- Where each table's history is whole in the database alone: after what was purged or archived.
create view tidemark.database_horizon as
select h.table_id, h.version, h.position, h.committed_at, false as archived
  from tidemark.horizon h
 where not exists (select from tidemark.archive_horizon a where a.table_id = h.table_id and a.version > h.version)
union all
select a.table_id, a.version, a.position, a.committed_at, true
  from tidemark.archive_horizon a
 where not exists (select from tidemark.horizon h where h.table_id = a.table_id and h.version >= a.version);

-- A file belongs to the archive once it has a row here. It is never changed, only replaced under another path.
-- One table's files do not overlap.
create table tidemark.archive_file (
  id             bigint generated always as identity primary key,
  table_id       integer not null,
  first_version  bigint not null,
  first_position integer not null,
  first_at       timestamptz not null,
  last_version   bigint not null,
  last_position  integer not null,
  last_at        timestamptz not null,
  entries        integer not null,
  path           text not null,
  bytes          bigint not null,
  sha256         bytea not null,
  footer_offset  bigint not null,
  footer_sha256  bytea not null,
  -- A Bloom filter of its rows, actors, operations and changed columns.
  terms          bytea not null
);
create index archive_file_by_table on tidemark.archive_file (table_id, last_version, last_position);

-- A row group is what a read fetches and checks.
create table tidemark.archive_group (
  file_id        bigint not null references tidemark.archive_file on delete cascade,
  ordinal        integer not null,
  first_version  bigint not null,
  first_position integer not null,
  first_at       timestamptz not null,
  last_version   bigint not null,
  last_position  integer not null,
  last_at        timestamptz not null,
  entries        integer not null,
  heap_bytes     bigint not null,
  byte_offset    bigint not null,
  byte_length    integer not null,
  sha256         bytea not null,
  terms          bytea not null,
  primary key (file_id, ordinal)
);

-- A word of a filter is read by itself, and statistics would keep samples of what an erasure takes out.
alter table tidemark.archive_file alter terms set storage external, alter terms set statistics 0;
alter table tidemark.archive_group alter terms set storage external, alter terms set statistics 0;

-- The commits of archived entries, by version / 256. A row of its own would take more room than an archived entry does.
create table tidemark.archive_commits (
  pack         bigint primary key,
  first_at     timestamptz not null unique,
  versions     bigint[] not null,
  committed_at timestamptz[] not null,
  sealed_at    timestamptz[] not null,
  entries      integer[] not null
);

-- Files to delete from the store: those that were replaced or purged, and uploads that did not commit.
create table tidemark.archive_litter (
  path     text primary key,
  table_id integer not null,
  upload   boolean not null,
  -- The file whose place an upload is to take.
  replaces bigint,
  due      timestamptz not null default pg_catalog.now()
);

-- One replica at a time moves entries, and locks this row.
create table tidemark.archive_state (
  id      integer primary key check (id = 1),
  -- Why the last attempt failed.
  problem text
);
insert into tidemark.archive_state values (1, null);

-- Never holds a row. A verification locks it, so that retention does not delete files that it has yet to read.
create table tidemark.archive_pin (unused boolean primary key);

-- The hash chain over the log. docs/integrity.md has the format.

-- Never holds a row. Whoever extends the chain locks it.
create table tidemark.chain_lock (unused boolean primary key);

-- Never changed, and never expires.
create table tidemark.chain (
  link bigint primary key,
  -- block, shape, event, purge or erasure.
  kind text not null,
  -- A block's last version, the id of a shape or an admin event, or the table of a purge or an erasure.
  ref  bigint not null,
  body text not null,
  hash bytea not null
);
create index chain_by_ref on tidemark.chain (kind, ref, link);

-- What it takes to hash one table's entries of one block again. Goes when they are purged.
create table tidemark.chain_segment (
  link         bigint not null,
  -- 0 stands for the ddl entries of all tables.
  table_id     integer not null,
  last_version bigint not null,
  -- Gives every entry's salt. To destroy some of those, it is replaced by a list of the others.
  seed         bytea,
  salts        bytea,
  -- How many leading entries were purged, and the hash state that they left.
  purged       integer not null,
  resume       bytea,
  -- Four bytes per entry that only serve to tell which version was tampered with.
  marks        bytea not null,
  primary key (table_id, link)
);

-- The remaining field salts of an entry that had others destroyed.
create table tidemark.chain_salt (
  version  bigint not null,
  position integer not null,
  table_id integer not null,
  salts    bytea not null,
  primary key (version, position)
);

-- Stands in for an erased field. Its erasure's link holds a hash of these, so they never expire either.
create table tidemark.chain_redaction (
  version    bigint not null,
  position   integer not null,
  field      integer not null,
  link       bigint not null,
  commitment bytea not null,
  primary key (version, position, field)
);
create index chain_redaction_by_link on tidemark.chain_redaction (link, version, position, field);

-- Statistics would keep samples of destroyed salts.
alter table tidemark.chain_segment alter seed set statistics 0, alter salts set statistics 0;
alter table tidemark.chain_salt alter salts set statistics 0;
-- And of what else an erasure takes from an entry.
alter table tidemark.log alter changed set statistics 0, alter detail set statistics 0;

-- Both are nearly always empty. One lets an erasure follow a key change, the other finds what it left without a key.
create index log_key_changes on tidemark.log (version, position) where previous_key is not null;
create index log_erased_keys on tidemark.log (table_id, version) where erased is not null and row_id is null;

-- Spares the chain a look for updates without images where no table has keys capture.
create index shape_without_images on tidemark.shape (id) where body ->> 'capture' = 'keys';

-- Entry counts over stretches of about a thousand entries, so that charts, filters and large transactions need no pass
-- over the log. A stretch holds whole commits, and a commit of a thousand entries or more has one to itself.
create table tidemark.tally (
  first_version  bigint not null,
  last_version   bigint not null,
  first_at       timestamptz not null,
  last_at        timestamptz not null,
  table_id       integer not null,
  shape_id       integer not null,
  op             "char" not null,
  entries        bigint not null,
  first_position integer not null,
  last_position  integer not null,
  -- The name of every column that one of these entries changed.
  changed        text[] not null,
  primary key (first_version, shape_id, op)
);
create index tally_by_table on tidemark.tally (table_id, last_version);

create table tidemark.tally_progress (
  id      integer primary key check (id = 1),
  version bigint not null
);
insert into tidemark.tally_progress values (1, 0);

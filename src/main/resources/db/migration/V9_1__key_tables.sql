-- A key's `tables` mean the tables that had those names at this version of the log, wherever renames take them.
-- The keys that exist are bound to the tables that they can read now.
alter table tidemark.api_key add named_at_version bigint not null default 0;
update tidemark.api_key set named_at_version = (select coalesce(max(version), 0) from tidemark.commit);

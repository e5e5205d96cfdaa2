-- The log's version when the collection was saved. Its rules follow only the swaps that came later.
alter table tidemark.collection add saved_version bigint not null default 0;

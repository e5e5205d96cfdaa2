-- A summary now says which of its entries may meet a condition, and not only whether any does. Searches have new ones
-- made as they need them.
truncate tidemark.search_summary;

alter table tidemark.search_summary
  drop bounds,
  -- Where the block's entries are in the log.
  add positions bytea not null,
  -- One sketch for each captured column, end to end. That of the nth id lies between the nth offset and the next.
  add column_ids integer[] not null,
  add sketch_offsets integer[] not null,
  add sketches bytea not null;

-- Only a value that is not compressed can be read in part.
alter table tidemark.search_summary alter sketches set storage external, alter sketches set statistics 0;

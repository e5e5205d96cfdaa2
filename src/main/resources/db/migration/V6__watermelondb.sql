-- WatermelonDB remembers where it is as a number, which has no room for a sync token.
create table tidemark.watermelon_position (
  -- Microseconds since 1970. A sequence would hand out its numbers again after a restore.
  stamp    bigint primary key,
  -- The user and the collection.
  owner    text not null,
  token    text not null,
  -- The position that this one was pulled from. It goes once the client shows that it has this one.
  previous bigint,
  used_at  timestamptz not null default now()
);

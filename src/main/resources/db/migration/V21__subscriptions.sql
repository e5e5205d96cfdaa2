create table tidemark.subscription (
  id           uuid primary key,
  name         text not null unique,
  -- As the API shows it. Text, because jsonb would reorder and respell a condition.
  definition   text not null,
  secrets      text not null,
  -- The version of the log at which the definition's tables had those names.
  named_at     bigint not null,
  -- Whether a replica sends its entries. Otherwise a consumer fetches them.
  pushed       boolean not null,
  -- Rises with each change by an admin, after which the replica that serves it starts afresh.
  revision     bigint not null default 0,
  bookmark     text not null,
  delivered_at timestamptz,
  paused       boolean not null default false,
  retrying     boolean not null default false,
  failed       boolean not null default false,
  incomplete   boolean not null default false,
  gaps         text not null default '[]',
  last_error   text,
  replica      uuid,
  lease_until  timestamptz not null default '-infinity',
  -- A restore takes this row back with everything else, so only the server can tell that there was one.
  home         text not null,
  timeline     bigint not null
) with (fillfactor = 50);

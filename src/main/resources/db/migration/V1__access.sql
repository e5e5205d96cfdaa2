create table tidemark.api_key (
  id          uuid primary key,
  name        text not null,
  role        text not null check (role in ('ADMIN', 'AUDITOR')),
  -- SHA-256 of 256 random bits, which no slower hash would make harder to guess.
  secret_hash text not null unique,
  -- Names in SQL syntax. With both lists empty the key reads everything.
  tables      text[] not null,
  schemas     text[] not null,
  created_at  timestamptz not null
);

-- Never expires.
create table tidemark.admin_event (
  id      bigint generated always as identity primary key,
  at      timestamptz not null default clock_timestamp(),
  actor   text not null,
  action  text not null,
  subject text not null,
  details jsonb
);

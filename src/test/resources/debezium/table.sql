create table sample (
  id bigint primary key, name text, small smallint, count integer, active boolean, ratio real, score float8,
  price numeric(12, 2), amount numeric, cash money, reference uuid, document jsonb, content bytea, day date,
  clock time, short_clock time(3), zoned_clock timetz, moment timestamp, short_moment timestamp(0),
  instant timestamptz, span interval, tags text[], numbers bigint[], period int4range, address inet);
alter table sample replica identity full;

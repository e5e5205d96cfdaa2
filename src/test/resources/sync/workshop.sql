-- $ stands for the schema, and @role for the role that pushes run as.
-- The tables' ids do not overlap, so a user's view is one set of rows.
create table $.staff (name text primary key, role text);
create table $.bans (id serial primary key, name text, customer int);
create table $.parts (id int primary key, stock int not null check (stock >= 0), price int);
create table $.orders (
  id serial primary key, technician text not null, title text, day int, customer int,
  cost int not null default 0, closed boolean not null default false, deleted_at timestamptz);
create table $.tasks (id serial primary key, order_id int not null references $.orders on delete cascade, title text);
alter sequence $.orders_id_seq restart 1000;
alter sequence $.tasks_id_seq restart 100000;

insert into $.staff values ('ann', 'manager'), ('bob', 'technician'), ('cy', 'technician'), ('di', 'technician');
insert into $.parts values (1, 1000, 5), (2, 1, 7);
insert into $.orders (technician, title, day, customer)
select (array['ann', 'bob', 'cy', 'di'])[1 + n % 4], 'first', nullif(n % 11, 10), n % 3 from generate_series(1, 24) n;
insert into $.tasks (order_id, title) select id, 'first' from $.orders where id % 3 = 0;

-- The application's own records, which are not tracked: each call, and each pushed write that no rule allows.
create table $.closings (note text);
create table $.violations (what text);

create function $.sender() returns text language sql
  as 'select nullif(current_setting(''request.jwt.claims'', true), '''')::json ->> ''sub''';

create function $.close_order(order_id int, note text) returns void language plpgsql as '
begin
  update $.orders set closed = true where id = order_id and technician = $.sender();
  if not found then
    raise exception ''That is not your order.'' using errcode = ''TM400'';
  end if;
  insert into $.closings values (note);
end';

create function $.watch() returns trigger language plpgsql as '
declare
  allowed boolean;
begin
  if $.sender() is null then
    return null;
  elsif tg_table_name = ''tasks'' then
    allowed := exists (select from $.orders where id = new.order_id and technician = $.sender());
  elsif tg_op = ''INSERT'' then
    allowed := new.cost = 0 and new.technician = $.sender();
  else
    allowed := old.technician = $.sender() and old.cost = new.cost and new.technician in (select name from $.staff);
  end if;
  allowed := allowed or exists (select from $.staff where name = $.sender() and role = ''manager'');
  if tg_table_name = ''orders'' and tg_op = ''INSERT'' then
    allowed := allowed and new.day <> 0;
  end if;
  if not allowed or current_user <> ''@role'' then
    insert into $.violations values (format(''%s: %s of %s'', $.sender(), tg_op, new));
  end if;
  return null;
end';
create trigger watch after insert or update on $.orders for each row execute function $.watch();
create trigger watch after insert on $.tasks for each row execute function $.watch();

-- The role cannot read the bans, so a rule that was evaluated as that role would fail.
grant usage on schema $ to @role;
grant usage on all sequences in schema $ to @role;
grant select on $.staff to @role;
grant select, insert, update on $.parts, $.orders, $.tasks, $.closings, $.violations to @role;
alter table $.orders enable row level security;
create policy everything on $.orders using (true);
create policy no_rest_day on $.orders as restrictive for insert with check (day <> 0);

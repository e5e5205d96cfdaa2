create table staff (id text primary key, name text not null, role text not null);
create table orders (
  id serial primary key, title text not null, technician text references staff, due date not null default current_date,
  status text not null default 'open', note text, price numeric(10,2), deleted_at timestamptz);
create table tasks (
  id serial primary key, order_id int not null references orders, title text not null, done boolean not null default false);
create table parts (id serial primary key, name text not null, stock int not null constraint in_stock check (stock >= 0));
create index on orders (technician, due);
create index on orders (due);
create index on tasks (order_id);

create function close_order(order_id int, note text default null) returns int
language plpgsql set search_path from current as $$
declare
  me text := current_setting('request.jwt.claims')::jsonb ->> 'sub';
  finished int;
begin
  update orders set status = 'closed', note = close_order.note where id = close_order.order_id and technician = me;
  if not found then
    raise exception 'Only its technician can close an order.' using errcode = 'TM400';
  end if;
  update tasks set done = true where tasks.order_id = close_order.order_id and not done;
  get diagnostics finished = row_count;
  return finished;
end $$;

insert into staff values ('ann', 'Ann', 'technician'), ('bob', 'Bob', 'technician'), ('meg', 'Meg', 'manager');
insert into parts (name, stock) values ('Valve', 10);

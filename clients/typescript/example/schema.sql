create table staff (id text primary key, name text not null, role text not null);
create table work_orders (
  id serial primary key, title text not null, technician text references staff, due date not null default current_date,
  status text not null default 'open', price numeric(10,2), deleted_at timestamptz);
create table tasks (
  id serial primary key, order_id int not null references work_orders, title text not null,
  done boolean not null default false);
create table parts (id serial primary key, name text not null, stock int not null constraint in_stock check (stock >= 0));
create index on work_orders (technician, due);
create index on work_orders (due);
create index on tasks (order_id);

create function close_work_order(order_id int) returns void
language plpgsql set search_path from current as $$
begin
  update work_orders set status = 'closed'
   where id = close_work_order.order_id and technician = current_setting('request.jwt.claims')::jsonb ->> 'sub';
  if not found then
    raise exception 'Only its technician can close an order.' using errcode = 'TM400';
  end if;
  update tasks set done = true where tasks.order_id = close_work_order.order_id;
end $$;

insert into staff values ('ann', 'Ann', 'technician'), ('bob', 'Bob', 'technician'), ('meg', 'Meg', 'manager');
insert into parts (name, stock) values ('Valve', 10), ('Pump', 1);
insert into work_orders (title, technician, due, price, status) values
  ('Leak in the cellar', 'ann', current_date + 1, 90, 'open'),
  ('Noisy radiator', 'ann', current_date + 2, 60, 'open'),
  ('Cold shower', 'bob', current_date + 3, 120.50, 'open'),
  ('Frozen pipe', 'ann', current_date - 90, 200, 'closed');
insert into tasks (order_id, title, done) values
  (1, 'Shut off the water', true), (1, 'Replace the seal', false), (2, 'Bleed it', false), (3, 'Check the mixer', false);

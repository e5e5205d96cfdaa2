create schema shop;

create table shop.customers (
  id          integer generated always as identity primary key,
  name        text not null,
  email       text not null unique,
  preferences jsonb not null default '{}'
);

create table shop.products (
  sku   text primary key,
  name  text not null,
  price numeric(8, 2) not null check (price >= 0),
  stock integer not null check (stock >= 0),
  tags  text[] not null default '{}'
);

create table shop.orders (
  id          integer generated always as identity primary key,
  customer_id integer not null references shop.customers,
  status      text not null default 'new' check (status in ('new', 'paid', 'shipped', 'refunded')),
  placed_at   timestamptz not null default now()
);

create table shop.order_lines (
  order_id integer references shop.orders on delete cascade,
  sku      text references shop.products on update cascade,
  quantity integer not null check (quantity > 0),
  price    numeric(8, 2) not null,
  primary key (order_id, sku)
);

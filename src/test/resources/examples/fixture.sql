-- The tables and roles that the manual's examples take for granted, beside the demo shop.
create table orders (id integer primary key, status text not null);
create table customers (id integer primary key, email text, phone text);
create role reporting;
create role analyst;

-- Each transaction names its actor and reason, as an application would.

begin;
select set_config('tidemark.actor', 'catalog-import', true), set_config('tidemark.context', '{"file": "spring.csv"}', true);
insert into shop.products values
  ('KETTLE', 'Camp kettle', 34.00, 40, '{kitchen}'),
  ('LAMP', 'Storm lantern', 27.50, 25, '{light}'),
  ('MUG', 'Enamel mug', 9.00, 120, '{kitchen,gift}'),
  ('ROPE', 'Mooring rope, 10 m', 18.90, 60, '{boat}'),
  ('TIDES', 'Tide tables', 6.50, 200, '{book,gift}');
commit;

begin;
select set_config('tidemark.actor', 'signup', true);
insert into shop.customers (name, email, preferences) values
  ('Harbour Café', 'cafe@example.com', '{"newsletter": true}'),
  ('Sailing School', 'school@example.org', '{}'),
  ('North Pier Hostel', 'hostel@example.net', '{"language": "de"}');
commit;

begin;
select set_config('tidemark.actor', 'customer-1', true), set_config('tidemark.context', '{"channel": "web"}', true);
insert into shop.orders (customer_id) values (1);
insert into shop.order_lines values (1, 'MUG', 12, 9.00), (1, 'KETTLE', 1, 34.00);
update shop.products set stock = stock - case sku when 'MUG' then 12 else 1 end where sku in ('MUG', 'KETTLE');
commit;

begin;
select set_config('tidemark.actor', 'customer-2', true), set_config('tidemark.context', '{"channel": "app"}', true);
insert into shop.orders (customer_id) values (2);
insert into shop.order_lines values (2, 'ROPE', 4, 18.90);
update shop.products set stock = stock - 4 where sku = 'ROPE';
commit;

begin;
select set_config('tidemark.actor', 'payments', true), set_config('tidemark.context', '{"batch": 118}', true);
update shop.orders set status = 'paid';
commit;

begin;
select set_config('tidemark.actor', 'deploy', true), set_config('tidemark.context', '{"release": "2.4"}', true);
alter table shop.orders add column tracking_code text;
commit;

begin;
select set_config('tidemark.actor', 'warehouse', true);
update shop.orders set status = 'shipped', tracking_code = 'PX-4471' where id = 1;
commit;

begin;
select set_config('tidemark.actor', 'customer-3', true), set_config('tidemark.context', '{"channel": "web"}', true);
insert into shop.orders (customer_id) values (3);
insert into shop.order_lines values (3, 'LAMP', 2, 27.50);
update shop.customers set email = 'desk@example.net', preferences = preferences || '{"newsletter": true}' where id = 3;
commit;

begin;
select set_config('tidemark.actor', 'support', true), set_config('tidemark.context', '{"reason": "ordered by mistake", "ticket": 512}', true);
delete from shop.orders where id = 3;
commit;

begin;
select set_config('tidemark.actor', 'catalog-import', true), set_config('tidemark.context', '{"file": "renames.csv"}', true);
update shop.products set sku = 'LANTERN' where sku = 'LAMP';
commit;

begin;
select set_config('tidemark.actor', 'support', true), set_config('tidemark.context', '{"reason": "refund", "ticket": 518}', true);
update shop.orders set status = 'refunded' where id = 2;
update shop.products set stock = stock + 4 where sku = 'ROPE';
commit;

-- A mistake to find and revert: meant as 10% off.
begin;
select set_config('tidemark.actor', 'pricing', true), set_config('tidemark.context', '{"reason": "gift sale"}', true);
update shop.products set price = price * 0.1 where 'gift' = any (tags);
commit;

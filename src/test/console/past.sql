-- Five months of history for the schema "past", which must be tracked already.
create table past.invoices (id int primary key, customer text, total numeric(8, 2), paid boolean default false, due date);
create table past.sessions (id int primary key, browser text);
create table past.imports (id int primary key, file text);
create table past.coupons (code text primary key, percent int);

do $$ begin
  for day in 1..150 loop
    perform set_config('tidemark.actor', 'billing', true);
    insert into past.invoices
    select day * 10 + n, 'customer-' || (day + n) % 7, day + n, false, date '2026-01-01' + day from generate_series(0, day % 4) n;
    insert into past.imports values (day, 'bank-' || day || '.csv');
    commit;
    update past.invoices set paid = true where id / 10 = day - 3;
    insert into past.sessions values (day, 'browser-' || day);
    if day = 20 then
      insert into past.coupons values ('SPRING', 10);
    elsif day = 110 then
      drop table past.coupons;
    end if;
    commit;
  end loop;
end $$;

insert into customers values (7, 'seven@example.com', '555-0107');

-- One transaction each, so that the versions named in the examples exist.
select format('insert into orders values (%s, ''new'')', id) from generate_series(1, 60) id \gexec
update orders set status = 'paid' where id = 7;

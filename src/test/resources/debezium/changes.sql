insert into sample values (
  9007199254740993, 'Zoë "Z"', -3, 42, true, 1.5, 0.1, 12.50, -0.001, 1234.56, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
  '{"a": [1, "b"]}', '\xdeadbeef', '2027-01-02', '09:30:00.123456', '09:30:00.5', '09:30:00+02', '2027-01-02 09:30:00.123456',
  '1969-12-31 23:59:59', '2027-01-02 09:30:00.12+01', '1 year 2 months -3 days 04:05:06.5', '{a,"b c",NULL}', '{1,2}',
  '[1,5)', '192.0.2.1');
insert into sample (id) values (2);
insert into sample (id, score, moment, instant) values (3, 'NaN', 'infinity', '-infinity');
update sample set name = 'second', instant = '2027-01-02 00:00Z' where id = 2;
update sample set id = 4 where id = 2;
delete from sample where id = 3;
truncate sample;

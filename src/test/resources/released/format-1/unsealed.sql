-- What the application does after the release has stopped and before the next one starts. The release's triggers,
-- which database.sql holds, put it into the intake.
set tidemark.actor = 'night shift';
update orders set status = 'paid' where id = 3;
alter table orders add note text;
insert into orders values (4, 1, 'new', 7, 'rush');
insert into customers values (3, 'Kim', 'kim@example.com', '4111-3');
update accounts set password_hash = 'unsealed-hash', token_count = 1;
update todos set done = true where id = 1;
delete from todos where id = 2;
insert into readings values (2, 22);
truncate drafts;
create table refunds (id int primary key, internal_note text);
insert into refunds values (1, 'unsealed-note');

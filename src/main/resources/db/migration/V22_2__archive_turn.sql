-- A step of archiving locks its table's row, so that an erasure can wait for the values that the step has read.
create table tidemark.archive_turn (table_id integer primary key);

-- When a repeat of the transaction was last answered, to within a day. Null if there was none after the first day.
alter table tidemark.push_receipt add repeated_at timestamptz;

-- Gaps are worked out from all resets at once. In log_events they may be few among millions of truncates.
create index log_resets on tidemark.log (version, position) where op = 'R';

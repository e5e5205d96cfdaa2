-- Spreads all commits over the last 150 days. The chain and the tallies hold the old times, so the service makes them
-- anew. It also has those times in memory, so restart it afterwards.
begin;
lock tidemark.chain_lock, tidemark.tally_progress;
create temporary table moved on commit drop as
select version, now() - interval '150 days' * (1 - version / (max(version) over () + 1.0)) as at from tidemark.commit;
update tidemark.commit set committed_at = at, sealed_at = at from moved where moved.version = commit.version;
update tidemark.log set committed_at = at from moved where moved.version = log.version;
update tidemark.former_name set committed_at = at from moved where moved.version = former_name.version;
truncate tidemark.chain, tidemark.chain_segment, tidemark.tally;
update tidemark.tally_progress set version = 0;
commit;

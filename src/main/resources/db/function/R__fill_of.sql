create or replace function tidemark.fill_of(p_members oid[], p_column name) returns text
language plpgsql stable
set search_path = pg_catalog, pg_temp set datestyle = 'ISO' set extra_float_digits = 1 set quote_all_identifiers = off
set enable_seqscan = off set jit = off as $$
-- The text of the value that p_column has in the rows of p_members that are older than it. Null if there is none, if
-- they differ in it, or if it is over 64 kB, since every later shape of the table would hold a copy.
-- Evaluating the default again would be wrong: now() has moved on, and the default may be gone.
begin
  return (select min(fill)
            from pg_attribute, array_to_string(attmissingval, '') fill
           where attrelid = any (p_members) and attname = p_column and atthasmissing
          having count(distinct fill) = 1 and octet_length(min(fill)) <= 65536);
end $$;

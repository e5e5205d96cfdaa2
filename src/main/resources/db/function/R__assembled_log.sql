-- As a subquery in the view, this would be costed for every entry, and send most queries through JIT compilation.
create or replace function tidemark.assembled(p_stored bytea, p_cuts jsonb) returns bytea
language plpgsql stable parallel safe security definer cost 1 set search_path = pg_catalog, pg_temp as $$
-- An image as the log stores it, with the large values put back that p_cuts says were cut out.
begin
  return (
    select string_agg(substr(p_stored, start + 1, cut - start)
                        || coalesce((select value from tidemark.log_value where id = value_id), ''), '' order by place)
             || substr(p_stored, max(cut) + 1)
      from (select place, (part ->> 0)::integer as cut, (part ->> 1)::uuid as value_id,
                   lag((part ->> 0)::integer, 1, 0) over (order by place) as start
              from jsonb_array_elements(p_cuts) with ordinality listed (part, place)) parts);
end $$;

-- Whoever reads tidemark.changes needs this right. It opens nothing: a value's id is made with our secret, and is
-- found only in the log itself.
grant execute on function tidemark.assembled(bytea, jsonb) to public;

create or replace view tidemark.assembled_log as
select version, committed_at, position, table_id, shape_id, shared_head, shared_tail, op, row_id, key, previous_key, changed,
       case when large_parts ? 'before' then tidemark.assembled(before, large_parts -> 'before') else before end as before,
       case when large_parts ? 'after' then tidemark.assembled(after, large_parts -> 'after') else after end as after,
       detail, erased, actor, context, db_user, db_role
  from tidemark.log;

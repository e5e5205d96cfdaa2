-- Format 1 did not note what a generated column reads. Waiting for the next comparison of the catalogs would log such
-- columns for the writes that wait in the intake. Names are matched, since a restore changes numbers.
update tidemark.table_state s
   set memory = jsonb_set(memory, '{definition,columns}', (
         select jsonb_agg(known || jsonb_build_object('reads', (
                  select jsonb_agg(distinct source -> 'number')
                    from pg_catalog.pg_namespace n
                    join pg_catalog.pg_class c on c.relnamespace = n.oid
                    join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attgenerated = 's'
                    join pg_catalog.pg_attrdef d on d.adrelid = c.oid and d.adnum = a.attnum
                    cross join regexp_matches(d.adbin::text, ':varattno ([0-9]+)', 'g') found
                    join pg_catalog.pg_attribute r on r.attrelid = c.oid and r.attnum = found[1]::integer
                    join jsonb_array_elements(s.memory #> '{definition,columns}') source on source ->> 'name' = r.attname::text
                   where n.nspname = s.schema_name and c.relname = s.table_name and a.attname::text = known ->> 'name'))
                order by place)
           from jsonb_array_elements(s.memory #> '{definition,columns}') with ordinality listed (known, place)))
 where memory #> '{definition,columns}' @> '[{"generated": true}]';

-- Loading database.sql gave every table and type a new OID, so the service would see a restore, and trust less of what
-- it has stored. An upgrade finds the same OIDs. This stores what the release would have, had it run in this cluster,
-- using only the release's own functions.
update tidemark.table_state s
   set home = tidemark.home(),
       relation = found.relation,
       memory = jsonb_set(memory, '{definition}', tidemark.describe_table(table_id, found.relation))
  from (select table_id as id, format('%I.%I', schema_name, table_name)::regclass::oid as relation
          from tidemark.table_state) found
 where found.id = s.table_id;

-- An intake row carries its layout's id once the sealer has met that layout, and the whole layout before that.
insert into tidemark.layout (digest, layout)
select sha256(convert_to(layout, 'UTF8')), layout
  from substring(tidemark.source_of(null::public.orders, 'public.orders'::regclass, null) from '\{.*') layout;

-- A position that is not used expires.
update tidemark.watermelon_position set used_at = now();

-- A rule without columns took every later column too, and so handed a new one to all users. It gets those that it has.
update tidemark.collection c
   set rules = (
     select jsonb_agg(
              case when jsonb_typeof(saved.rule -> 'columnIds') = 'array' then saved.rule
                   else saved.rule || jsonb_build_object(
                     'pinnedOnUpgrade', true,
                     'columnIds', coalesce(
                       (select jsonb_path_query_array(shape.body, '$.columns[*] ? (@.captured == true).id')
                          from tidemark.table_state state
                          join tidemark.shape on shape.id = state.shape_id
                         where state.table_id = (saved.rule ->> 'tableId')::integer), '[]'))
              end order by saved.place)
       from jsonb_array_elements(c.rules) with ordinality saved (rule, place));

--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: tidemark; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA tidemark;


--
-- Name: stage; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.stage AS ENUM (
    'new',
    'paid'
);


--
-- Name: captured; Type: TYPE; Schema: tidemark; Owner: -
--

CREATE TYPE tidemark.captured AS (
	seq bigint,
	at timestamp with time zone,
	relation oid,
	old_tid tid,
	new_tid tid,
	source text,
	actor text,
	context text,
	db_user text,
	db_role text,
	body text
);


--
-- Name: add_event_triggers(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.add_event_triggers() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Creates the event triggers, or turns them back on. Safe to call again.
-- Raises: insufficient_privilege unless the caller may create event triggers.
declare
  v_trigger record;
begin
  for v_trigger in
    select name, event, evtenabled
      from (values ('tidemark_ddl', 'ddl_command_end'), ('tidemark_drop', 'sql_drop'),
                   ('tidemark_rewrite', 'table_rewrite')) wanted (name, event)
      left join pg_event_trigger on evtname = name
     where evtenabled is distinct from 'A'
  loop
    if v_trigger.evtenabled is null then
      execute format('create event trigger %I on %s execute function tidemark.on_ddl()', v_trigger.name, v_trigger.event);
    end if;
    execute format('alter event trigger %I enable always', v_trigger.name);
  end loop;
  update tidemark.settings set event_triggers = true where not event_triggers;
end $$;


--
-- Name: adopt(oid, jsonb); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.adopt(p_relation oid, p_details jsonb) RETURNS integer
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Starts capturing a table that is new in a tracked schema or takes the name of a dropped tracked
-- table, and returns its id. Returns null for any other table. The caller holds start_capture's lock.
declare
  v_table_id integer := tidemark.known_id(p_relation);
  v_options jsonb := (select s.options
                        from pg_class c
                        join pg_namespace n on n.oid = c.relnamespace
                        join tidemark.tracked_schema s on s.name = n.nspname::text
                       where c.oid = p_relation);
begin
  if (v_table_id is null and v_options is null) or tidemark.attached_id(p_relation) is not null
     or coalesce(tidemark.refusal(p_relation), tidemark.missing_right(p_relation)) is not null then
    return null;
  elsif v_table_id is null then
    insert into tidemark.tracked_table (options, wanted, via_schema) values (v_options, true, true)
    returning id into v_table_id;
    -- Reading the row back would make two serializable migrations conflict.
    p_details := p_details || jsonb_build_object('options', v_options);
  elsif not exists (select from tidemark.tracked_table t join tidemark.table_state s on s.table_id = t.id
                     where t.id = v_table_id and t.wanted and s.relation <> p_relation) then
    return null;
  end if;

  perform tidemark.start_capture(v_table_id, p_relation, p_details);
  return v_table_id;
end $$;


--
-- Name: attach_triggers(integer, oid, oid[]); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.attach_triggers(p_table_id integer, p_relation oid, p_members oid[]) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Gives p_members, which are p_relation or partitions of it, one sound capture trigger of each kind, and
-- makes them fire always. Names carry the id, so that a tracked table can be attached to another, and
-- the OID, so that a dump of the table can create its own trigger beside the one that adopt has made.
-- Locks: SHARE ROW EXCLUSIVE on each table that needs a change, ACCESS EXCLUSIVE on one that loses a
--        trigger, and none on the others.
declare
  v_statement text;
begin
  for v_statement in
    select format('drop trigger %I on %s', name, member::regclass)
      from tidemark.triggers_of(p_table_id, p_members)
     where not sound and not inherited
     order by member <> p_relation, member
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;

  -- Partitions inherit the row trigger, but not the truncate trigger.
  for v_statement in
    select format('create or replace trigger %I after %s on %s for each %s execute function %s(%s)',
                  concat_ws('_', 'tidemark', p_table_id, kind, member), events, member::regclass, level, handler, p_table_id)
      from unnest(p_members) member,
           (values ('row', 'insert or update or delete', 'row', 'tidemark.capture_row'::regproc),
                   ('truncate', 'truncate', 'statement', 'tidemark.capture_truncate')) t (kind, events, level, handler)
     where (member = p_relation or kind = 'truncate')
       and not exists (select from tidemark.triggers_of(p_table_id, array[member]) present where present.handler = t.handler)
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;

  for v_statement in
    select format('alter table only %s enable always trigger %I', member::regclass, name)
      from tidemark.triggers_of(p_table_id, p_members)
     where not always
     order by member <> p_relation, member
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;


--
-- Name: attached_id(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.attached_id(p_relation oid) RETURNS integer
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The table id in p_relation's own row trigger, or null if it has none. A copy that was loaded from a
-- dump has the trigger of its original, which does not count while the original exists.
begin
  return (select min(carried) from pg_trigger, tidemark.table_id_of(tgargs) carried
           where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
             and not exists (select from tidemark.table_state s join pg_class original on original.oid = s.relation
                              where s.table_id = carried
                                and case when s.relation <> p_relation then s.home = tidemark.home() end));
end $$;


--
-- Name: intake_order; Type: SEQUENCE; Schema: tidemark; Owner: -
--

CREATE SEQUENCE tidemark.intake_order
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: capture(oid, tid, tid, text, text); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.capture(p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text) RETURNS tidemark.captured
    LANGUAGE sql
    RETURN ROW(nextval('tidemark.intake_order'::regclass), clock_timestamp(), p_relation, p_old_tid, p_new_tid, p_source, current_setting('tidemark.actor'::text, true), current_setting('tidemark.context'::text, true), (SESSION_USER)::text, current_setting('role'::text), p_body)::tidemark.captured;


--
-- Name: capture_existing_rows(integer, regclass); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.capture_existing_rows(p_table_id integer, p_relation regclass) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
-- Logs p_relation's rows as inserts. CREATE TABLE AS writes them before a trigger can exist.
begin
  execute format($sql$
    insert into tidemark.intake
    select pg_current_xact_id(),
           tidemark.capture($1, null, created.ctid, (select tidemark.source_of(null::%1$s, $1, $2)),
                            tidemark.pinned_images(null, created.*))
      from only %1$s created$sql$, p_relation)
  using p_relation::oid, p_table_id;
end $_$;


--
-- Name: capture_row(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.capture_row() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    AS $$
-- Appends one changed row to the intake. Its argument is the table's id.
-- Raises: nothing of its own, and catches nothing, since a swallowed error would lose a change.
--
-- This runs for every tracked write, so it has no SET clause, which would add a third to its cost. It
-- therefore runs on the writer's search_path, and every function, type and operator must be qualified.
-- "case when false then new end" is a constant null of the row type, which lets the planner fold the
-- calls that take it; see relation_of.
--
-- PL/pgSQL prepares the expression below once in a transaction, and the INSERT for each row. So all the
-- work is in the former, and it is one expression, since each costs a short transaction 3 microseconds.
declare
  v_change tidemark.captured := tidemark.capture(
    coalesce(tidemark.relation_of(case when false then new end), tg_relid),
    old.ctid,
    new.ctid,
    coalesce(
      tidemark.source_of(case when false then new end, tidemark.relation_of(case when false then new end), null),
      tidemark.source_of(case when false then new end, tg_relid, coalesce(tg_argv[0]::pg_catalog.int4, 0))),
    case when tidemark.ignores_search_path(case when false then new end)
          and pg_catalog.starts_with(pg_catalog.current_setting('DateStyle'), 'ISO')
          and pg_catalog.current_setting('extra_float_digits') operator(pg_catalog.~>=~) '1'
      then pg_catalog.concat(old, new)
      else tidemark.pinned_images(old, new) end);
begin
  insert into tidemark.intake values (pg_catalog.pg_current_xact_id(), v_change);
  -- Ignored, but unlike null it is no expression that would have to be prepared in each transaction.
  return new;
end $$;


--
-- Name: capture_truncate(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.capture_truncate() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Notes that a tracked table, or one partition of it, was truncated. Its argument is the table's id.
begin
  perform tidemark.note(tg_argv[0]::integer, 'TRUNCATE', jsonb_build_object(
    'relations', array[tg_relid::int8], 'root', coalesce(pg_partition_root(tg_relid)::oid, tg_relid)::int8,
    'refilled', exists (select from unnest(tidemark.members_of(tg_relid)) member where pg_relation_size(member) > 0)));
  return null;
end $$;


--
-- Name: count_statement(text, boolean); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.count_statement(p_kind text, p_ended boolean) RETURNS integer
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Which statement of its kind, counting from 1, is running in the client's query string. PostgreSQL
-- tells an event trigger only the whole string. Call it with p_ended once for each statement.
declare
  v_query text := extract(epoch from statement_timestamp());
  v_seen text[] := string_to_array(current_setting('tidemark.statements_seen', true), ',');
begin
  if strpos(rtrim(current_query(), E'; \t\r\n'), ';') = 0 then
    return 1;
  elsif v_seen[1] is distinct from v_query then
    v_seen := array[v_query];
  end if;
  if p_ended then
    -- Not local, because the string may commit between its statements.
    perform set_config('tidemark.statements_seen', array_to_string(v_seen || p_kind, ','), false);
  end if;
  return cardinality(array_positions(v_seen, p_kind)) + 1;
end $$;


--
-- Name: describe_money(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.describe_money() RETURNS jsonb
    LANGUAGE sql IMMUTABLE
    RETURN '{"kind": "money", "point": ".", "scale": 2}'::jsonb;


--
-- Name: describe_nested_type(oid, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.describe_nested_type(p_type oid, p_depth integer) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- describe_type for a type that lies p_depth levels inside another.
declare
  v_type pg_type;
begin
  select * into v_type from pg_type where oid = p_type;
  while v_type.typtype = 'd' loop
    select * into v_type from pg_type where oid = v_type.typbasetype;
  end loop;

  -- Each level doubles the quotes of the text inside it, so no value under 1 GB reaches this depth.
  if v_type.oid is null or p_depth > 32 then
    return '{"kind": "text"}';
  end if;

  -- Not typelem or typcategory: int2vector, oidvector, point and name have those, and print otherwise.
  if v_type.typoutput = 'array_out'::regproc then
    return jsonb_build_object(
      'kind', 'array',
      'delimiter', (select typdelim::text from pg_type where oid = v_type.typelem),
      'element', tidemark.describe_nested_type(v_type.typelem, p_depth + 1));
  elsif v_type.typtype = 'c' then
    return jsonb_build_object('kind', 'composite', 'fields', (
      select coalesce(jsonb_agg(jsonb_build_object(
               'name', attname::text,
               'type', tidemark.describe_nested_type(atttypid, p_depth + 1)) order by attnum), '[]')
        from pg_attribute
       where attrelid = v_type.typrelid and attnum > 0 and not attisdropped));
  elsif v_type.typtype in ('r', 'm') then
    return jsonb_build_object(
      'kind', case v_type.typtype when 'r' then 'range' else 'multirange' end,
      'subtype', tidemark.describe_nested_type(
        (select rngsubtype from pg_range where v_type.oid in (rngtypid, rngmultitypid)), p_depth + 1));
  elsif v_type.oid = 'money'::regtype then
    return tidemark.describe_money();
  elsif v_type.oid = 'json'::regtype then
    return '{"kind": "json", "verbatim": true}';
  end if;

  return jsonb_build_object('kind', case
    when v_type.typnamespace <> 'pg_catalog'::regnamespace then 'text'
    when v_type.typname in ('bool', 'int8', 'numeric', 'float4', 'float8', 'uuid', 'bytea',
                            'date', 'time', 'timetz', 'timestamp', 'timestamptz', 'interval')
      then v_type.typname::text
    when v_type.typname in ('int2', 'int4') then 'int4'
    when v_type.typname = 'jsonb' then 'json'
    when v_type.typname in ('oid', 'xid', 'xid8', 'cid') then 'unsigned'
    when v_type.typname like 'reg%' then 'reg'
    else 'text'
  end);
end $$;


--
-- Name: describe_statement(text, text, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.describe_statement(p_tag text, p_context text, p_ordinal integer) RETURNS jsonb
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
-- The command and text of the DDL statement that fired an event trigger. The text is null if it cannot
-- be told apart from its neighbours, which may hold passwords.
-- p_context is the event trigger's PG_CONTEXT. p_ordinal is from count_statement, or null inside a function.
declare
  v_sql text := current_query();
  v_spans integer[];
begin
  if p_ordinal is null then
    v_sql := substring(split_part(p_context, E'"\nPL/pgSQL function ', 1) from '^[^\n]*\nSQL statement "(.*)$');
    v_sql := case when strpos(p_context, E'"\nPL/pgSQL function ') > 0 and strpos(v_sql, E'\nSQL statement "') = 0
               then v_sql end;
  end if;

  -- Splitting a very long script would hold up the migration.
  if length(v_sql) <= 500000 then
    v_spans := tidemark.statement_spans(v_sql, p_tag);
  end if;
  if cardinality(v_spans) = 2 then
    p_ordinal := 1;
  end if;
  return jsonb_build_object('command', p_tag, 'statement',
    left(substr(v_sql, v_spans[2 * p_ordinal - 1], v_spans[2 * p_ordinal]), 100000));
end $_$;


--
-- Name: describe_table(integer, oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.describe_table(p_table_id integer, p_relation oid) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET quote_all_identifiers TO 'off'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
-- p_relation as Definition.java reads it, or null if it does not exist.
-- Locks: none. That rules out pg_get_expr, pg_get_indexdef and the like, which would make the sealer
-- wait for a running migration.
declare
  v_members oid[] := tidemark.members_of(p_relation);
  v_types oid[] := array(select tidemark.types_of(p_relation));
begin
  return (
    select jsonb_build_object(
      'home', tidemark.home(),
      'relation', c.oid::int8,
      'schema', (select nspname from pg_namespace where oid = c.relnamespace),
      'name', c.relname,
      'partitioned', c.relkind = 'p',
      'partition', c.relispartition,
      'watch', tidemark.watch_stamp(),
      'refusal', tidemark.refusal(c.oid),
      'columns', array(
        select jsonb_build_object(
                 'number', a.attnum, 'name', a.attname, 'typeId', a.atttypid::int8,
                 'type', format_type(a.atttypid, a.atttypmod), 'form', tidemark.describe_type(a.atttypid),
                 'generated', a.attgenerated <> '' or a.attidentity = 'a', 'virtual', a.attgenerated = 'v',
                 'notNull', a.attnotnull, 'hasDefault', a.atthasdef, 'stamp', a.xmin::text || '.' || a.cmin::text,
                 'filled', exists (select from pg_attribute
                                    where attrelid = any (v_members) and attname = a.attname and atthasmissing))
          from pg_attribute a
         where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
         order by a.attnum),
      'indexes', array(
        select jsonb_build_object(
                 'id', i.indexrelid::int8, 'name', (select relname from pg_class where oid = i.indexrelid),
                 'columns', indexed.names, 'primary', i.indisprimary, 'valid', i.indisvalid,
                 'identifies', i.indisunique and i.indimmediate and i.indisvalid and not i.indisexclusion
                               and i.indpred is null and i.indexprs is null and indexed.not_null)
          from pg_index i
          cross join lateral (
            select coalesce(array_agg(a.attname order by part.place), '{}') as names,
                   coalesce(bool_and(a.attnotnull), false) as not_null
              from unnest(i.indkey) with ordinality part (number, place)
              join pg_attribute a on a.attrelid = c.oid and a.attnum = part.number
             where part.place <= i.indnkeyatts) indexed
         where i.indrelid = c.oid
         order by i.indexrelid),
      -- PostgreSQL 18 lists NOT NULL here too, which the columns already say.
      'constraints', array(select conname from pg_constraint where conrelid = c.oid and contype <> 'n' order by 1),
      'labels', (select coalesce(jsonb_object_agg(oid::text, enumlabel), '{}')
                   from pg_enum where enumtypid = any (v_types)),
      'members', (
        select jsonb_object_agg(m.oid::text, jsonb_build_object(
                 'name', m.oid::regclass::text, 'storage', m.relfilenode::int8, 'triggers', ours.stamp,
                 'fault', case when ours.present < 2 then 'missing' when not ours.sound then 'redefined or doubled'
                               when not ours.always then 'disabled' end))
          from pg_class m
          cross join lateral (
            select coalesce(string_agg(stamp, ',' order by handler, stamp), '') as stamp,
                   count(distinct handler) as present, bool_and(sound) as sound, bool_and(always) as always
              from tidemark.triggers_of(p_table_id, array[m.oid])) ours
         where m.oid = any (v_members)))
      from pg_class c
     where c.oid = p_relation);
end $$;


--
-- Name: describe_type(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.describe_type(p_type oid) RETURNS jsonb
    LANGUAGE sql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
  -- What decides the JSON form of p_type's values, as read by ValueType.of. It holds no OID and no
  -- type name, so it outlives the type and a restore, and equal results mean equal JSON forms.
  -- Reads only the catalogs and runs no user code. An unknown type is text.
  -- Raises: nothing.
  select tidemark.describe_nested_type(p_type, 0)
$$;


--
-- Name: detach_triggers(integer, oid[]); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.detach_triggers(p_table_id integer, p_keep oid[]) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Drops the triggers that carry p_table_id from every table of ours but those in p_keep.
-- Locks: ACCESS EXCLUSIVE on each table that loses one.
declare
  v_statement text;
begin
  for v_statement in
    select format('drop trigger %I on %s', tgname, tgrelid::regclass)
      from pg_trigger
     where tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc)
       -- This spares most of our other tables' triggers the far slower call below.
       and position(convert_to(p_table_id::text, 'UTF8') in tgargs) > 0
       and tidemark.table_id_of(tgargs) = p_table_id and tgparentid = 0 and tgrelid <> all (p_keep)
       and pg_has_role((select relowner from pg_class where oid = tgrelid), 'usage')
     order by tgfoid <> 'tidemark.capture_row'::regproc, tgrelid
  loop
    perform tidemark.run_own_ddl(v_statement);
  end loop;
end $$;


--
-- Name: fingerprints(oid[]); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.fingerprints(p_relations oid[]) RETURNS TABLE(relation oid, fingerprint bigint)
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
-- For each of p_relations that exists, a number that changes whenever describe_table's answer may have. It adds up the
-- versions of the catalog rows behind that answer. Without event triggers every round asks, so each catalog is read
-- once for all tables, and only partitioned tables and those with types of their own cost a function call.
begin
  return query
    with root as (select oid, xmin, relnamespace, relkind from pg_class where oid = any (p_relations)),
         attribute as (select attrelid, xmin, atttypid from pg_attribute where attrelid = any (p_relations) and attnum > 0),
         partition as (select root.oid as root, member from root, unnest(tidemark.members_of(root.oid)) member
                        where root.relkind = 'p'),
         -- Types below 16384 are built in and never change.
         used as (select attrelid as root, tidemark.types_of(attrelid) as type_id
                    from (select distinct attrelid from attribute where atttypid >= 16384) custom)
    select owner, (sum(hashtextextended(stamp::text, 0)) % 9223372036854775807)::int8
      from (select oid, xmin from root
            union all select oid, (select xmin from pg_namespace where oid = relnamespace) from root
            union all select attrelid, xmin from attribute
            union all select tgrelid, xmin from pg_trigger where tgrelid = any (p_relations)
            union all select inhparent, xmin from pg_inherits where inhparent = any (p_relations)
            union all select conrelid, xmin from pg_constraint where conrelid = any (p_relations)
            union all select indrelid, unnest(array[xmin, (select xmin from pg_class where oid = indexrelid)])
                        from pg_index where indrelid = any (p_relations)
            union all select root, unnest(array(select xmin from pg_class where oid = member
                                                union all select xmin from pg_trigger where tgrelid = member))
                        from partition
            union all select root, unnest(array(select xmin from pg_type where oid = type_id
                                                union all select xmin from pg_enum where enumtypid = type_id
                                                union all select xmin from pg_attribute
                                                           where attrelid = (select typrelid from pg_type where oid = type_id)))
                        from used) stamps (owner, stamp)
     group by owner;
end $$;


--
-- Name: home(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.home() RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Eight characters that change when a restore or pg_upgrade gives this database new OIDs, column
-- numbers and transaction ids. Those can be compared only within one home.
begin
  return left(encode(sha256(
    int8send((pg_control_system()).system_identifier) || oidsend('tidemark.intake'::regclass)), 'hex'), 8);
end $$;


--
-- Name: ignores_search_path(anyelement); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.ignores_search_path(p_row anyelement) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- False if a column of p_row's table may print by search_path, as regclass does. Folded like relation_of.
declare
  v_relation oid := tidemark.relation_of(p_row);
begin
  return v_relation is not null and not exists (
    select from pg_type
     where oid in (select tidemark.types_of(v_relation))
       and typnamespace = 'pg_catalog'::regnamespace and starts_with(typname, 'reg'));
end $$;


--
-- Name: known_id(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.known_id(p_relation oid) RETURNS integer
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The id under which p_relation is or was tracked, with or without its triggers, or null.
begin
  return coalesce(tidemark.attached_id(p_relation), (
    select max(s.table_id)
      from pg_class c
      join pg_namespace n on n.oid = c.relnamespace
      join tidemark.table_state s on s.relation = c.oid or (s.schema_name = n.nspname and s.table_name = c.relname)
     where c.oid = p_relation
       and case when s.relation = c.oid or s.table_name = c.relname
             then tidemark.locate(s.table_id, tidemark.home()) = c.oid end));
end $$;


--
-- Name: locate(integer, text); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.locate(p_table_id integer, p_home text) RETURNS oid
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The relation that a table id stands for now, or null. p_home is tidemark.home(), passed in because
-- callers ask about many tables. A trigger's argument alone is no proof, since anyone who can see our
-- schema can put the row trigger on a table of their own.
declare
  v_state record;
  v_namesake oid;
begin
  select home, relation, schema_name, table_name into v_state from tidemark.table_state where table_id = p_table_id;
  if v_state.home = p_home and exists (select from pg_class where oid = v_state.relation) then
    return v_state.relation;
  end if;

  -- Dropped and created again, or restored. Of several tables that last had the name, the newest gets it.
  select c.oid into v_namesake
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
   where n.nspname = v_state.schema_name and c.relname = v_state.table_name and c.relkind in ('r', 'p')
     and coalesce(tidemark.attached_id(c.oid) = p_table_id, not exists (
           select from tidemark.table_state
            where (home = p_home and relation = c.oid)
               or (schema_name = n.nspname and table_name = c.relname and table_id > p_table_id)));
  if v_namesake is not null or v_state.home = p_home then
    return v_namesake;
  end if;

  -- Restored and then renamed, or not sealed yet.
  return (select min(tgrelid) from pg_trigger
           where tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
             and tidemark.table_id_of(tgargs) = p_table_id
          having count(*) = 1);
end $$;


--
-- Name: members_of(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.members_of(p_relation oid) RETURNS oid[]
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
-- p_relation and its partitions at any depth. pg_partition_tree would lock them.
begin
  return array(
    with recursive member (relation) as (
      select p_relation
      union all
      select inhrelid from member join pg_inherits on inhparent = relation
       where not inhdetachpending and (select relispartition from pg_class where oid = inhrelid))
    select relation from member);
end $$;


--
-- Name: missing_right(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.missing_right(p_relation oid) RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
-- The grant that the service's role lacks for putting triggers on p_relation, or null. The TRIGGER
-- privilege is not enough: only an owner can make a trigger fire ALWAYS, or drop it again.
begin
  return (
    select case when pg_has_role(relowner, 'usage')
             then format('The role %1$I cannot use the schema of %2$s. Run: GRANT USAGE ON SCHEMA %3$s TO %1$I.',
                         current_user, oid::regclass, relnamespace::regnamespace)
             else format('The role %1$I does not have the rights of the owner of %2$s. Run: GRANT %3$s TO %1$I.',
                         current_user, oid::regclass, relowner::regrole) end
      from pg_class
     where oid = any (tidemark.members_of(p_relation))
       and not (pg_has_role(relowner, 'usage') and has_schema_privilege(relnamespace, 'usage'))
     order by oid
     limit 1);
end $_$;


--
-- Name: note(integer, text, jsonb); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.note(p_table_id integer, p_kind text, p_details jsonb) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Appends an event to the intake, in order among the rows. Notice.java lists the kinds.
begin
  insert into tidemark.intake values (
    pg_current_xact_id(),
    tidemark.capture(null, null, null, concat_ws(' ', tidemark.home(), p_table_id, p_kind), p_details::text));
end $$;


--
-- Name: note_commands(text, text, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.note_commands(p_tag text, p_context text, p_ordinal integer) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
-- At ddl_command_end: notes the statement once for each tracked table that it concerns, and starts
-- capturing tables that it brought into a tracked schema. The arguments are describe_statement's.
declare
  v_details jsonb;
  v_table record;
  v_table_id integer;
  v_created boolean;
begin
  for v_table in
    with recursive command as (
      select classid, objid from pg_event_trigger_ddl_commands()
       where schema_name is distinct from 'pg_temp' and schema_name is distinct from 'tidemark' and not in_extension
    ), target (relation, locked) as (
      select coalesce((select indrelid from pg_index where indexrelid = objid), objid), p_tag <> 'ALTER INDEX'
        from command where classid = 'pg_class'::regclass
      union
      select tgrelid, true from command join pg_trigger t on t.oid = objid where classid = 'pg_trigger'::regclass
      union
      select polrelid, true from command join pg_policy p on p.oid = objid where classid = 'pg_policy'::regclass
      union
      select ev_class, true from command join pg_rewrite r on r.oid = objid where classid = 'pg_rewrite'::regclass
      union
      select conrelid, true from command join pg_constraint c on c.oid = objid where classid = 'pg_constraint'::regclass
      union
      -- A change to a type's attributes reaches the tables that were created OF it.
      select typed.oid, true
        from command join pg_class composite on composite.oid = objid join pg_class typed on typed.reloftype = composite.reltype
       where classid = 'pg_class'::regclass and p_tag = 'ALTER TYPE' and composite.relkind = 'c'
      union
      -- A change to a parent reaches the tables that inherit from it.
      select inhrelid, locked from target join pg_inherits on inhparent = relation where p_tag = 'ALTER TABLE'
    ), changed_type (type_id) as (
      select objid from command where classid = 'pg_type'::regclass and p_tag in ('ALTER TYPE', 'ALTER DOMAIN')
      union
      -- Every table and view is a type too, which a column can have.
      select t.oid
        from target join pg_type t on t.oid = (select reltype from pg_class where oid = relation)
       where (starts_with(p_tag, 'ALTER ') or p_tag = 'CREATE VIEW')
         and exists (select from pg_depend
                      where refclassid = 'pg_type'::regclass and refobjid in (t.oid, t.typarray) and deptype = 'n')
    ), tracked (relation) as (
      select tgrelid from pg_trigger where tgfoid = 'tidemark.capture_row'::regproc and tgparentid = 0
    ), indirect (relation) as (
      select relation from tracked
       where exists (select from changed_type)
         and array(select tidemark.types_of(relation)) && array(select type_id from changed_type)
      union
      select relation from tracked
       where p_tag = 'ALTER SCHEMA'
         and (select relnamespace from pg_class where oid = relation) in (select objid from command)
      union
      -- A table that gains or loses an heir.
      select inhparent from target join pg_inherits on inhrelid = relation
       where (select not relispartition from pg_class where oid = relation)
    )
    select relation, bool_or(locked) as locked
      from (select relation, locked from target
            union all select pg_partition_root(relation), locked from target
            union all select relation, false from indirect) concerned
     where (select relkind in ('r', 'p') from pg_class where oid = relation)
     group by relation
     order by relation
  loop
    v_details := coalesce(v_details, tidemark.describe_statement(p_tag, p_context, p_ordinal));
    v_created := exists (select from pg_event_trigger_ddl_commands()
                          where objid = v_table.relation and command_tag in ('CREATE TABLE', 'CREATE TABLE AS', 'SELECT INTO'));
    if v_created or (v_table.locked and p_tag = 'ALTER TABLE') then
      v_table_id := tidemark.adopt(v_table.relation, v_details || jsonb_build_object('created', v_created));
      if v_table_id is not null and p_tag in ('CREATE TABLE AS', 'SELECT INTO') then
        perform tidemark.capture_existing_rows(v_table_id, v_table.relation);
      end if;
      continue when v_table_id is not null;
    end if;

    v_table_id := tidemark.known_id(v_table.relation);
    continue when v_table_id is null;
    if v_table.locked and tidemark.attached_id(v_table.relation) is not null
       and tidemark.missing_right(v_table.relation) is null and tidemark.refusal(v_table.relation) is null then
      -- Only new partitions, which this transaction has locked already. Other repairs are the service's.
      perform tidemark.attach_triggers(v_table_id, v_table.relation, array(
        select member from unnest(tidemark.members_of(v_table.relation)) member
         where member <> v_table.relation and not exists (
           select from pg_trigger where tgrelid = member and tgfoid = 'tidemark.capture_truncate'::regproc
              and tidemark.table_id_of(tgargs) = v_table_id)));
    end if;
    perform tidemark.note_definition(v_table_id, v_table.relation, v_table.locked, v_details);
  end loop;
end $$;


--
-- Name: note_definition(integer, oid, boolean, jsonb); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.note_definition(p_table_id integer, p_relation oid, p_locked boolean, p_details jsonb) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Notes a schema change with the definition that it left. p_locked says that the statement holds a lock
-- on the table. Without one, or with a snapshot that has missed a change to the table, the definition
-- may be older than one that is sealed before it, so the sealer takes only part of it.
begin
  perform tidemark.note(p_table_id, 'DDL', p_details || jsonb_build_object(
    'definition', tidemark.describe_table(p_table_id, p_relation),
    'current', p_locked and (
      current_setting('transaction_isolation') = 'read committed'
      or not exists (select from pg_class where oid = p_relation and xmax <> '0'
                     union all
                     select from pg_attribute where attrelid = p_relation and xmax <> '0'))));
end $$;


--
-- Name: note_drops(text, text, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.note_drops(p_tag text, p_context text, p_ordinal integer) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- At sql_drop: notes a DROP statement once for each tracked table that lost something by it.
-- The arguments are describe_statement's.
declare
  v_dropped int8[] := array(
    select objid::int8 from pg_event_trigger_dropped_objects()
     where object_type in ('table', 'index') and not is_temporary);
  v_table record;
  v_details jsonb;
begin
  for v_table in
    with part as (
      select object_type, address_names,
             (select c.oid from pg_class c join pg_namespace n on n.oid = c.relnamespace
               where n.nspname = address_names[1]::name and c.relname = address_names[2]::name) as relation
        from pg_event_trigger_dropped_objects()
       where object_type in ('table column', 'table constraint', 'trigger', 'policy', 'rule') and not is_temporary
    ), concerned (table_id, relation) as (
      select tidemark.known_id(root), root
        from part, coalesce(pg_partition_root(relation)::oid, relation) root where root is not null
      union
      -- The table is gone from the catalogs by now, but the names of its triggers say which it was.
      select substring(address_names[3] from '^tidemark_([0-9]{1,9})_')::integer, null
        from part where object_type = 'trigger' and relation is null
    )
    select table_id, coalesce(min(relation), tidemark.locate(table_id, tidemark.home())) as relation,
           min(relation) is null as by_name
      from concerned where table_id is not null group by table_id order by table_id
  loop
    -- Anybody can give a trigger such a name, so the sealer checks what was dropped.
    v_details := tidemark.describe_statement(p_tag, p_context, p_ordinal)
      || jsonb_build_object('relations', case when v_table.by_name then v_dropped end);
    if v_table.relation is null then
      perform tidemark.note(v_table.table_id, 'DROP', v_details);
    else
      perform tidemark.note_definition(v_table.table_id, v_table.relation, true, v_details);
    end if;
  end loop;

  -- A dropped column may have been a field of a tracked table's values.
  if exists (select from pg_event_trigger_dropped_objects() where objsubid <> 0 and not is_temporary) then
    perform tidemark.note(0, 'DOUBT', '{}');
  end if;

  -- Nothing says which table a dropped index belonged to. The sealer remembers.
  if p_tag = 'DROP INDEX' and v_dropped <> '{}' then
    perform tidemark.note(0, 'DROP_INDEX',
      tidemark.describe_statement(p_tag, p_context, p_ordinal) || jsonb_build_object('relations', v_dropped));
  end if;
end $$;


--
-- Name: on_ddl(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.on_ddl() RETURNS event_trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The body of all three event triggers. It never fails the application's statement: after an error
-- it leaves a doubt, which makes the sealer compare the catalogs.
declare
  v_context text;
  v_ordinal integer;
  v_root oid;
begin
  if tg_tag in ('REINDEX', 'REFRESH MATERIALIZED VIEW') then
    return;
  elsif current_setting('tidemark.own_ddl', true) <> '' then
    if current_setting('tidemark.own_ddl') = tidemark.own_ddl_mark() then
      return;
    end if;
  end if;

  get diagnostics v_context = pg_context;
  -- Only a statement that the client sent itself has no caller in the context.
  if strpos(v_context, E'\n') = 0 then
    v_ordinal := tidemark.count_statement(replace(tg_tag, ' TABLE AS', ' TABLE'), tg_event = 'ddl_command_end');
  end if;

  if tg_event = 'ddl_command_end' then
    perform tidemark.note_commands(tg_tag, v_context, v_ordinal);
    -- An older snapshot may not know that the table is tracked.
    if current_setting('transaction_isolation') <> 'read committed' then
      perform tidemark.note(0, 'DOUBT', '{}');
    end if;
  elsif tg_event = 'sql_drop' then
    -- What an ALTER drops is noted when it ends.
    if starts_with(tg_tag, 'DROP ') then
      perform tidemark.note_drops(tg_tag, v_context, v_ordinal);
    end if;
  -- Bits 2 and 4 are a new column's default and a changed type. Other rewrites keep every value.
  elsif pg_event_trigger_table_rewrite_reason() & 6 <> 0 then
    v_root := pg_event_trigger_table_rewrite_oid();
    v_root := coalesce(pg_partition_root(v_root)::oid, v_root);
    if tidemark.known_id(v_root) is not null then
      perform tidemark.note(tidemark.known_id(v_root), 'REWRITE', jsonb_build_object('root', v_root::int8));
    end if;
  end if;
exception when others then
  begin
    raise log 'tidemark could not record a % statement: %', tg_tag, sqlerrm;
    perform tidemark.note(0, 'DOUBT', '{}');
  exception when others then
    -- Our own schema is being dropped or restored.
  end;
end $$;


--
-- Name: own_ddl_mark(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.own_ddl_mark() RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The value of tidemark.own_ddl that makes the event triggers pass over a statement. Any role can
-- set that variable, so the value is one that they cannot work out, and it lasts one transaction.
begin
  return tidemark.signature(xid8send(pg_current_xact_id()));
end $$;


--
-- Name: pinned_images(anyelement, anyelement); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.pinned_images(p_old anyelement, p_new anyelement) RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET "DateStyle" TO 'ISO'
    SET extra_float_digits TO '1'
    SET quote_all_identifiers TO 'off'
    AS $$
-- The rows that are not null as text, whatever the caller's settings are. Unlike a cast, concat runs none
-- of the table owner's code.
begin
  return concat(p_old, p_new);
end $$;


--
-- Name: refusal(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.refusal(p_relation oid) RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Why changes to p_relation cannot be tracked correctly, or null if they can.
begin
  return (
    select reason
      from (select c.oid, case
                when n.nspname in ('tidemark', 'information_schema') or starts_with(n.nspname, 'pg_')
                  then format('%s belongs to PostgreSQL or to Tidemark itself.', c.oid::regclass)
                when c.relkind in ('v', 'm')
                  then format('%s is a view. Track the tables that it reads from.', c.oid::regclass)
                when c.relkind = 'f'
                  then format('%s is a foreign table, whose rows change on another server.', c.oid::regclass)
                when c.relkind not in ('r', 'p')
                  then format('%s is not a table.', c.oid::regclass)
                when c.relpersistence <> 'p'
                  then format('%s is unlogged, so a crash empties it without a trace. Make it LOGGED.', c.oid::regclass)
                when c.relispartition and c.oid = p_relation
                  then format('%s is a partition. Track %s.', c.oid::regclass, pg_partition_root(c.oid))
                when c.relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid)
                  then format('Other tables inherit from %s, and its key does not cover their rows. '
                              'Track those tables.', c.oid::regclass)
              end as reason
              from pg_class c join pg_namespace n on n.oid = c.relnamespace
             where c.oid = any (tidemark.members_of(p_relation))) checked
     where reason is not null
     order by oid
     limit 1);
end $$;


--
-- Name: relation_of(anyelement); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.relation_of(p_row anyelement) RETURNS oid
    LANGUAGE plpgsql IMMUTABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The table that p_row's type belongs to, or null if it is newer than the caller's snapshot.
-- Declared immutable so that the planner folds it. A plan that holds a table's OID as a constant is
-- thrown away whenever that table changes, which keeps the other folded constants beside it true.
begin
  return (select typrelid from pg_type where oid = pg_typeof(p_row));
end $$;


--
-- Name: remove_event_triggers(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.remove_event_triggers() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Drops the event triggers and keeps the service from creating them, until add_event_triggers is called.
begin
  drop event trigger if exists tidemark_ddl;
  drop event trigger if exists tidemark_drop;
  drop event trigger if exists tidemark_rewrite;
  update tidemark.settings set event_triggers = false;
end $$;


--
-- Name: run_own_ddl(text); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.run_own_ddl(p_statement text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Runs DDL that is no part of the application's schema history.
begin
  perform set_config('tidemark.own_ddl', tidemark.own_ddl_mark(), true);
  execute p_statement;
  perform set_config('tidemark.own_ddl', '', true);
end $$;


--
-- Name: signature(bytea); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.signature(p_subject bytea) RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- A value for p_subject that no application role can work out, for what we keep in session variables.
begin
  return (select encode(sha256(p_subject || uuid_send(secret)), 'hex') from tidemark.settings);
end $$;


--
-- Name: source_of(anyelement, oid, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.source_of(p_row anyelement, p_relation oid, p_table_id integer) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
-- What the sealer needs to read an image of one of p_relation's rows: "<home> <table id> <file node> <layout>".
-- p_row is a null of the row type. Without p_table_id, it is null unless the catalogs give the id beyond doubt.
-- The obvious query on pg_attribute is wrong: a repeatable-read writer's snapshot can be older than the
-- columns that it writes. Everything here that must be current comes through the backend's own caches.
-- Locks: none, not even on the root of a partition.
declare
  v_root oid := coalesce(pg_partition_root(p_relation), p_relation);
  v_root_name text[];
  v_names text[];
  v_types oid[];
  v_numbered text[] := '{}';
  v_layout text;
begin
  if p_table_id is null then
    -- pg_get_triggerdef is null for a trigger that only an old snapshot still sees.
    select min(tidemark.table_id_of(tgargs)) into p_table_id
      from pg_trigger
     where tgrelid = p_relation and tgfoid = 'tidemark.capture_row'::regproc
    having count(*) = 1 and bool_and(pg_get_triggerdef(oid) is not null);
    if p_table_id is null then
      return null;
    end if;
  end if;

  -- Every field is null, so row_to_json calls no cast of the table's owner.
  execute 'select array(select json_object_keys(row_to_json(fields.*))) from (select ($1).*) fields'
     into v_names using p_row;
  execute format('select array[%s]::oid[]',
                 (select string_agg(format('pg_typeof(($1).%I)', name), ',' order by place)
                    from unnest(v_names) with ordinality field (name, place)))
     into v_types using p_row;

  -- A partition may order and number its columns differently. The root's numbers identify them.
  for v_number in 1..1600 loop
    exit when v_numbered @> v_names;
    v_numbered[v_number] := case when has_column_privilege(v_root, v_number::int2, 'select') is not null
      then (pg_identify_object_as_address('pg_class'::regclass, v_root, v_number)).object_names[3] end;
  end loop;

  v_root_name := (pg_identify_object_as_address('pg_class'::regclass, v_root, 0)).object_names;
  select jsonb_build_object(
           'relation', v_root::int8, 'schema', v_root_name[1], 'name', v_root_name[2],
           'fields', coalesce(jsonb_agg(jsonb_build_object(
              'number', array_position(v_numbered, name), 'name', name, 'typeId', type_id::int8) order by place), '[]'))
    into v_layout
    from unnest(v_names, v_types) with ordinality field (name, type_id, place);

  -- A foreign partition has no file node.
  return concat_ws(' ', tidemark.home(), p_table_id, coalesce(pg_relation_filenode(p_relation), 0), coalesce(
    (select id::text from tidemark.layout where digest = sha256(convert_to(v_layout, 'UTF8'))), v_layout));
end $_$;


--
-- Name: split_statements(text); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.split_statements(p_sql text) RETURNS text[]
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
-- The statements in p_sql, without the comments that precede them. Null if there is any doubt about
-- where one ends, since the text after it may be secret.
declare
  v_statements text[] := '{}';
  v_token text;
  v_previous text := '';
  v_at integer := 1;
  v_start integer;
  -- What ends the string, name or comment that the token is in.
  v_closer text;
  v_depth integer := 0;
  v_escapes boolean := false;
  v_skip_to integer := 0;
begin
  if strpos(p_sql, '*/*') > 0 then
    return null;
  end if;

  for v_token in
    select token[1] from regexp_matches(
      p_sql || E'\n;', $re$--|/\*|\*/|\$(?:[[:alpha:]_]\w*)?\$|\s+|[^-/*$'"\\;\s][^-/*$'"\\;\r\n]*|.$re$, 'g') token
  loop
    if v_at < v_skip_to then
      if v_at + length(v_token) > v_skip_to then
        return null;
      end if;
    elsif v_closer = '*/' then
      v_depth := v_depth + case v_token when '/*' then 1 when '*/' then -1 else 0 end;
      v_closer := case when v_depth > 0 then v_closer end;
    elsif v_closer = '--' then
      v_closer := case when v_token !~ '[\r\n]' then v_closer end;
    elsif v_closer is not null then
      if v_token = E'\\' and v_escapes then
        v_skip_to := case when substr(p_sql, v_at + 1, 1) in ('''', E'\\') then v_at + 2 else 0 end;
      elsif v_token = v_closer then
        v_closer := null;
      end if;
    elsif v_token = '--' then
      v_closer := '--';
    elsif v_token = '/*' then
      v_closer := '*/';
      v_depth := 1;
    elsif v_token = ';' then
      if v_start is not null then
        v_statements := v_statements || rtrim(substr(p_sql, v_start, v_at - v_start), E' \t\r\n');
      end if;
      v_start := null;
    elsif v_start is not null or v_token ~ '\S' then
      v_start := coalesce(v_start, v_at);
      if v_token in ('''', '"') then
        v_closer := v_token;
        -- A doubled quote reads as one string that ends and another of the same kind that begins.
        v_escapes := v_token = '''' and (v_previous ~ '(^|[^\w$])[eE]$' or (v_previous = '''' and v_escapes)
                                        or current_setting('standard_conforming_strings') = 'off');
      elsif v_token ~ '^\$.*\$$' and v_previous !~ '[\w$]$' then
        v_skip_to := v_at + 2 * length(v_token) + nullif(strpos(substr(p_sql, v_at + length(v_token)), v_token), 0) - 1;
        if v_skip_to is null then
          return null;
        end if;
      end if;
    end if;
    v_previous := v_token;
    v_at := v_at + length(v_token);
  end loop;

  return case when v_closer is null and v_start is null then v_statements end;
end $_$;


--
-- Name: start_capture(integer, oid, jsonb); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.start_capture(p_table_id integer, p_relation oid, p_details jsonb) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Starts capturing p_relation under p_table_id, with the options in p_details or else in its tracked_table row.
-- The caller holds a lock on p_relation that keeps writers out until it commits.
begin
  perform tidemark.attach_triggers(p_table_id, p_relation, tidemark.members_of(p_relation));
  perform tidemark.note(p_table_id, 'TRACK', p_details || jsonb_build_object(
    'options', coalesce(p_details -> 'options', (select options from tidemark.tracked_table where id = p_table_id)),
    'definition', tidemark.describe_table(p_table_id, p_relation)));
end $$;


--
-- Name: statement_spans(text, text); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.statement_spans(p_sql text, p_tag text) RETURNS integer[]
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- The start and length in p_sql of each statement that can have the command tag p_tag, in one flat list.
-- Empty if counting them would not tell them apart.
--
-- Every statement of a script asks, so the answer is kept in the session: splitting the script anew each
-- time is quadratic. Only numbers are kept, since a pooler hands the session on. Any role can set the
-- variable, so they come with a signature.
declare
  v_variable text := 'tidemark.spans_' || replace(p_tag, ' ', '_');
  v_kept text[] := string_to_array(current_setting(v_variable, true), ' ');
  v_subject bytea := sha256(convert_to(p_tag || p_sql, getdatabaseencoding()));
  v_statements text[];
  v_candidates text[];
  v_spans integer[];
begin
  if v_kept[1] = tidemark.signature(v_subject || textsend(v_kept[2])) then
    return v_kept[2];
  end if;

  v_statements := tidemark.split_statements(p_sql);
  v_candidates := case when cardinality(v_statements) = 1 then v_statements else array(
    select statement from unnest(v_statements) with ordinality listed (statement, place)
     where statement ~* ('^' || replace(replace(p_tag, ' TABLE AS', ' TABLE'), ' ',
             '(\s+(or|replace|unique|constraint|global|local|temp|temporary|unlogged))*\s+') || '\y')
     order by place) end;

  -- A rollback undoes the count, comments on roles go uncounted, and a comment between keywords hides a statement.
  if cardinality(v_candidates) > 1 and (p_tag = 'COMMENT' or exists (
       select from unnest(v_statements) statement
        where statement ~* '^(rollback|abort)\y' or statement ~* '^(create|alter|drop)(\s+\w+)?\s*(/\*|--)')) then
    v_candidates := '{}';
  end if;

  v_spans := array(select unnest(array[strpos(p_sql, statement), length(statement)]) from unnest(v_candidates) statement);
  if cardinality(v_statements) is distinct from 1 then
    perform set_config(v_variable, tidemark.signature(v_subject || textsend(v_spans::text)) || ' ' || v_spans::text, false);
  end if;
  return v_spans;
end $$;


--
-- Name: table_id_of(bytea); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.table_id_of(p_trigger_arguments bytea) RETURNS integer
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
  -- The table id in the pg_trigger.tgargs of one of our triggers.
  select substring(encode(p_trigger_arguments, 'escape') from '^([0-9]{1,9})\\000$')::integer
$_$;


--
-- Name: triggers_of(integer, oid[]); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.triggers_of(p_table_id integer, p_members oid[]) RETURNS TABLE(member oid, name name, handler oid, inherited boolean, always boolean, sound boolean, stamp text)
    LANGUAGE plpgsql STABLE ROWS 2
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
-- The capture triggers on p_members that carry p_table_id. One is not sound if it was redefined to miss
-- some writes, or if it doubles another. Of two, the newer counts: loading a dump of a table makes such
-- a pair, and the dump goes on to name its own.
begin
  return query
    select tgrelid, tgname, tgfoid, tgparentid <> 0, tgenabled = 'A',
           whole and row_number() over (partition by tgrelid, tgfoid order by whole desc, tgparentid = 0, oid desc) = 1,
           xmin::text
      from pg_trigger,
           -- 29 is AFTER INSERT OR UPDATE OR DELETE FOR EACH ROW, and 32 is AFTER TRUNCATE.
           lateral (select tgtype = case tgfoid when 'tidemark.capture_row'::regproc then 29 else 32 end
                           and tgqual is null and tgattr = '' and tgconstraint = 0 as whole) checked
     where tgrelid = any (p_members) and tidemark.table_id_of(tgargs) = p_table_id
       and tgfoid in ('tidemark.capture_row'::regproc, 'tidemark.capture_truncate'::regproc);
end $$;


--
-- Name: trimmed(tidemark.captured, integer); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.trimmed(p_change tidemark.captured, p_image_bytes integer) RETURNS tidemark.captured
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- p_change, fetched from its toast once and cut to what the sealer can hold. Its body is null if it is
-- larger than p_image_bytes for each of its images.
declare
  v_body_bytes integer := p_image_bytes * greatest(1, num_nonnulls(p_change.old_tid, p_change.new_tid));
begin
  p_change.actor := left(p_change.actor, least(p_image_bytes, 65536));
  p_change.context := left(p_change.context, least(p_image_bytes, 65536));
  -- The sealer receives UTF-8, which can be twice as long as LATIN1.
  if octet_length(p_change.body) > v_body_bytes
     or octet_length(p_change.body) > v_body_bytes / 2 and octet_length(convert_to(p_change.body, 'UTF8')) > v_body_bytes then
    p_change.body := null;
  end if;
  return p_change;
end $$;


--
-- Name: types_of(oid); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.types_of(p_relation oid) RETURNS SETOF oid
    LANGUAGE plpgsql STABLE ROWS 10
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
-- Every type that p_relation's values are built from, at any depth.
begin
  return query
    with recursive used (type_id) as (
      select atttypid from pg_attribute where attrelid = p_relation and attnum > 0 and not attisdropped
      union
      select part.type_id
        from used
        cross join lateral (
          select unnest(array[typelem, typbasetype]) from pg_type where oid = used.type_id
          union all
          select atttypid from pg_attribute
           where attrelid = (select typrelid from pg_type where oid = used.type_id) and attnum > 0
          union all
          select rngsubtype from pg_range where rngtypid = used.type_id
          union all
          select rngtypid from pg_range where rngmultitypid = used.type_id) part (type_id)
       where part.type_id <> 0)
    select type_id from used;
end $$;


--
-- Name: watch_stamp(); Type: FUNCTION; Schema: tidemark; Owner: -
--

CREATE FUNCTION tidemark.watch_stamp() RETURNS text
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
-- Null unless all our event triggers are on. If two stamps are equal, they were on all the time between.
begin
  return (select string_agg(xmin::text, ',' order by evtname)
            from pg_event_trigger
           where evtname in ('tidemark_ddl', 'tidemark_drop', 'tidemark_rewrite') and evtenabled = 'A'
          having count(*) = 3 and current_setting('event_triggers', true) is distinct from 'off');
end $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: accounts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.accounts (
    id integer NOT NULL,
    login text,
    password_hash text,
    api_key text,
    token_count integer
);


--
-- Name: customers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.customers (
    id integer NOT NULL,
    name text,
    email text,
    card text
);


--
-- Name: devices; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.devices (
    id integer NOT NULL,
    owner text,
    reset_token text
);


--
-- Name: drafts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.drafts (
    id integer NOT NULL,
    body text,
    internal_note text
);


--
-- Name: integrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.integrations (
    id integer NOT NULL,
    client_secret text,
    note text
);


--
-- Name: orders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders (
    id integer NOT NULL,
    customer_id integer,
    status public.stage,
    total numeric(8,2)
);


--
-- Name: readings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings (
    id integer NOT NULL,
    value integer
)
PARTITION BY RANGE (id);


--
-- Name: readings_rest; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.readings_rest (
    id integer NOT NULL,
    value integer
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    session_key text NOT NULL,
    session_data text
);


--
-- Name: todos; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.todos (
    id integer NOT NULL,
    owner text NOT NULL,
    title text,
    done boolean DEFAULT false NOT NULL
);


--
-- Name: visits; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.visits (
    id integer NOT NULL,
    page text
);


--
-- Name: admin_event; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.admin_event (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    details jsonb
);


--
-- Name: admin_event_id_seq; Type: SEQUENCE; Schema: tidemark; Owner: -
--

ALTER TABLE tidemark.admin_event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tidemark.admin_event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: api_key; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.api_key (
    id uuid NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    secret_hash text NOT NULL,
    tables text[] NOT NULL,
    schemas text[] NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT api_key_role_check CHECK ((role = ANY (ARRAY['ADMIN'::text, 'AUDITOR'::text])))
);


--
-- Name: boot; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE UNLOGGED TABLE tidemark.boot (
    id uuid DEFAULT gen_random_uuid() NOT NULL
);


--
-- Name: chain; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.chain (
    link bigint NOT NULL,
    kind text NOT NULL,
    ref bigint NOT NULL,
    body text NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: chain_lock; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.chain_lock (
    unused boolean NOT NULL
);


--
-- Name: chain_redaction; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.chain_redaction (
    version bigint NOT NULL,
    "position" integer NOT NULL,
    field integer NOT NULL,
    link bigint NOT NULL,
    commitment bytea NOT NULL
);


--
-- Name: chain_salt; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.chain_salt (
    version bigint NOT NULL,
    "position" integer NOT NULL,
    table_id integer NOT NULL,
    salts bytea NOT NULL
);
ALTER TABLE ONLY tidemark.chain_salt ALTER COLUMN salts SET STATISTICS 0;


--
-- Name: chain_segment; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.chain_segment (
    link bigint NOT NULL,
    table_id integer NOT NULL,
    last_version bigint NOT NULL,
    seed bytea,
    salts bytea,
    purged integer NOT NULL,
    resume bytea,
    marks bytea NOT NULL
);
ALTER TABLE ONLY tidemark.chain_segment ALTER COLUMN seed SET STATISTICS 0;
ALTER TABLE ONLY tidemark.chain_segment ALTER COLUMN salts SET STATISTICS 0;


--
-- Name: horizon; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.horizon (
    table_id integer NOT NULL,
    version bigint NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    "position" integer DEFAULT 2147483647 NOT NULL,
    swept_version bigint DEFAULT 0 NOT NULL,
    swept_position integer DEFAULT 2147483647 NOT NULL
);


--
-- Name: log; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.log (
    version bigint NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    "position" integer NOT NULL,
    table_id integer NOT NULL,
    shape_id integer NOT NULL,
    shared_head integer,
    shared_tail integer,
    op "char" NOT NULL,
    row_id uuid,
    key bytea,
    previous_key bytea,
    changed bytea,
    before bytea,
    after bytea,
    detail bytea,
    erased bytea,
    actor text,
    context bytea,
    db_user text,
    db_role text
);
ALTER TABLE ONLY tidemark.log ALTER COLUMN row_id SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN row_id SET (n_distinct=-0.5);
ALTER TABLE ONLY tidemark.log ALTER COLUMN key SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN previous_key SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN changed SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN before SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN after SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN detail SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN actor SET STATISTICS 0;
ALTER TABLE ONLY tidemark.log ALTER COLUMN context SET STATISTICS 0;


--
-- Name: shape; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.shape (
    id integer NOT NULL,
    table_id integer NOT NULL,
    version bigint NOT NULL,
    "position" integer NOT NULL,
    body jsonb NOT NULL
);


--
-- Name: changes; Type: VIEW; Schema: tidemark; Owner: -
--

CREATE VIEW tidemark.changes AS
 SELECT l.version,
    l."position",
    l.committed_at,
    format('%I.%I'::text, (s.body ->> 'schema'::text), (s.body ->> 'name'::text)) AS "table",
        CASE l.op
            WHEN 'I'::"char" THEN 'insert'::text
            WHEN 'U'::"char" THEN 'update'::text
            WHEN 'D'::"char" THEN 'delete'::text
            WHEN 'T'::"char" THEN 'truncate'::text
            WHEN 'S'::"char" THEN 'ddl'::text
            WHEN 'R'::"char" THEN 'reset'::text
            ELSE NULL::text
        END AS op,
    (convert_from(l.key, 'UTF8'::name))::json AS key,
    (convert_from(l.previous_key, 'UTF8'::name))::json AS previous_key,
    (convert_from(l.changed, 'UTF8'::name))::json AS changed,
    (convert_from(
        CASE
            WHEN (l.shared_head IS NULL) THEN l.before
            ELSE ((substr(l.after, 1, l.shared_head) || l.before) || substr(l.after, ((octet_length(l.after) - l.shared_tail) + 1)))
        END, 'UTF8'::name))::json AS before,
    (convert_from(l.after, 'UTF8'::name))::json AS after,
    (d.detail ->> 'reason'::text) AS reason,
    (d.detail ->> 'command'::text) AS command,
    (d.detail ->> 'statement'::text) AS statement,
    (d.detail -> 'diff'::text) AS diff,
    (convert_from(l.erased, 'UTF8'::name))::json AS erased,
    l.actor,
    (convert_from(l.context, 'UTF8'::name))::json AS context,
    l.db_user,
    l.db_role,
    (NOT (EXISTS ( SELECT
           FROM tidemark.log later
          WHERE ((later.version = l.version) AND (later."position" > l."position"))))) AS last,
    (d.detail -> 'beforeText'::text) AS before_text
   FROM (((tidemark.log l
     JOIN tidemark.shape s ON ((s.id = l.shape_id)))
     LEFT JOIN tidemark.horizon h ON ((h.table_id = l.table_id)))
     CROSS JOIN LATERAL ( SELECT (convert_from(l.detail, 'UTF8'::name))::json AS detail) d)
  WHERE ((l.op = 'S'::"char") OR (l.version > COALESCE(h.version, (0)::bigint)));


--
-- Name: VIEW changes; Type: COMMENT; Schema: tidemark; Owner: -
--

COMMENT ON VIEW tidemark.changes IS 'Every change to the tracked tables. Grant SELECT to let a role read it.';


--
-- Name: cleanup_lock; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.cleanup_lock (
    id integer NOT NULL,
    CONSTRAINT cleanup_lock_id_check CHECK ((id = 1))
);


--
-- Name: collection; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.collection (
    id integer NOT NULL,
    name text NOT NULL,
    rules jsonb NOT NULL
);


--
-- Name: collection_id_seq; Type: SEQUENCE; Schema: tidemark; Owner: -
--

ALTER TABLE tidemark.collection ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.collection_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: commit; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.commit (
    version bigint NOT NULL,
    committed_at timestamp with time zone NOT NULL,
    sealed_at timestamp with time zone NOT NULL,
    entries integer NOT NULL,
    anchor boolean NOT NULL
);


--
-- Name: flyway_schema_history; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);


--
-- Name: generation; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.generation (
    owner text NOT NULL,
    value bigint NOT NULL
);


--
-- Name: incarnation; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.incarnation (
    id text NOT NULL
);


--
-- Name: intake; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.intake (
    xid xid8,
    change tidemark.captured
)
WITH (toast_tuple_target='8160', vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='10000', toast.vacuum_truncate='false');
ALTER TABLE ONLY tidemark.intake ALTER COLUMN change SET STATISTICS 0;
ALTER TABLE ONLY tidemark.intake ALTER COLUMN change SET STORAGE EXTERNAL;

ALTER TABLE ONLY tidemark.intake REPLICA IDENTITY FULL;


--
-- Name: layout; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.layout (
    id integer NOT NULL,
    digest bytea NOT NULL,
    layout text NOT NULL
);


--
-- Name: layout_id_seq; Type: SEQUENCE; Schema: tidemark; Owner: -
--

ALTER TABLE tidemark.layout ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tidemark.layout_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: push_receipt; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.push_receipt (
    id uuid NOT NULL,
    body uuid,
    applied_at timestamp with time zone DEFAULT now() NOT NULL,
    version bigint,
    row_ids uuid[] NOT NULL,
    table_ids integer[] NOT NULL,
    result text
);


--
-- Name: round_lock; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.round_lock (
    unused boolean NOT NULL
);


--
-- Name: settings; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.settings (
    id integer NOT NULL,
    database_id integer NOT NULL,
    retention text NOT NULL,
    auto_cleanup boolean NOT NULL,
    event_triggers boolean DEFAULT true NOT NULL,
    secret uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT settings_id_check CHECK ((id = 1))
);


--
-- Name: shape_id_seq; Type: SEQUENCE; Schema: tidemark; Owner: -
--

ALTER TABLE tidemark.shape ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME tidemark.shape_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: step; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE UNLOGGED TABLE tidemark.step (
    row_id uuid NOT NULL,
    era integer NOT NULL,
    ordinal bigint NOT NULL,
    "position" integer NOT NULL,
    old_tid bigint NOT NULL,
    new_tid bigint NOT NULL
);

ALTER TABLE ONLY tidemark.step REPLICA IDENTITY FULL;


--
-- Name: table_state; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.table_state (
    table_id integer NOT NULL,
    shape_id integer NOT NULL,
    status text NOT NULL,
    problem text,
    started_version bigint NOT NULL,
    home text NOT NULL,
    relation oid NOT NULL,
    schema_name name NOT NULL,
    table_name name NOT NULL,
    health jsonb NOT NULL,
    memory jsonb NOT NULL
);


--
-- Name: tally; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.tally (
    first_version bigint NOT NULL,
    last_version bigint NOT NULL,
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    table_id integer NOT NULL,
    shape_id integer NOT NULL,
    op "char" NOT NULL,
    entries bigint NOT NULL,
    first_position integer NOT NULL,
    last_position integer NOT NULL,
    changed text[] NOT NULL
);


--
-- Name: tally_progress; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.tally_progress (
    id integer NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT tally_progress_id_check CHECK ((id = 1))
);


--
-- Name: time_floor; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.time_floor (
    id integer NOT NULL,
    at timestamp with time zone NOT NULL,
    CONSTRAINT time_floor_id_check CHECK ((id = 1))
);


--
-- Name: tracked_schema; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.tracked_schema (
    name text NOT NULL,
    options jsonb NOT NULL
);


--
-- Name: tracked_table; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.tracked_table (
    id integer NOT NULL,
    options jsonb NOT NULL,
    wanted boolean NOT NULL,
    via_schema boolean NOT NULL
);


--
-- Name: tracked_table_id_seq; Type: SEQUENCE; Schema: tidemark; Owner: -
--

ALTER TABLE tidemark.tracked_table ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.tracked_table_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: watermelon_position; Type: TABLE; Schema: tidemark; Owner: -
--

CREATE TABLE tidemark.watermelon_position (
    stamp bigint NOT NULL,
    owner text NOT NULL,
    token text NOT NULL,
    previous bigint,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: readings_rest; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings ATTACH PARTITION public.readings_rest DEFAULT;


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.accounts VALUES
	(1, 'ann', 'logged-hash', 'logged-key', 0);


--
-- Data for Name: customers; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.customers VALUES
	(1, 'Ann', 'ann@example.com', '4111-1'),
	(2, 'Eve', NULL, '4111-2');


--
-- Data for Name: devices; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.devices VALUES
	(1, 'ann', 'named-in-a-rule');


--
-- Data for Name: drafts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.drafts VALUES
	(1, 'unseen', NULL);


--
-- Data for Name: integrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.integrations VALUES
	(1, 'named-in-options', 'left out');


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.orders VALUES
	(1, 1, 'paid', 12.00),
	(3, 2, 'new', 3.00);


--
-- Data for Name: readings_rest; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.readings_rest VALUES
	(1, 21);


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sessions VALUES
	('logged-session', 'data');


--
-- Data for Name: todos; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.todos VALUES
	(1, 'ann', 'Buy milk', false),
	(2, 'ann', 'Call Bob', false),
	(3, 'bob', 'Not for Ann', false),
	(4, 'ann', 'From the phone', false);


--
-- Data for Name: visits; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.visits VALUES
	(1, '/'),
	(2, '/shop');


--
-- Data for Name: admin_event; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.admin_event OVERRIDING SYSTEM VALUE VALUES
	(1, '2027-01-04 12:23:11.424772+00', 'admin', 'retention.set', 'database', '{"retention": "forever", "autoCleanup": true}'),
	(2, '2027-01-04 12:23:11.549869+00', 'admin', 'table.track', 'public.customers', '{"retention": "P100Y", "excludeColumns": ["card"]}'),
	(3, '2027-01-04 12:23:11.682952+00', 'admin', 'table.track', 'public.integrations', '{"includeColumns": ["client_secret"]}'),
	(4, '2027-01-04 12:23:11.737125+00', 'admin', 'table.track', 'public.readings', '{"capture": "keys"}'),
	(5, '2027-01-04 12:23:11.794028+00', 'admin', 'table.track', 'public.accounts', '{"excludeColumns": ["internal_note"]}'),
	(6, '2027-01-04 12:23:11.807494+00', 'admin', 'table.track', 'public.devices', '{"excludeColumns": ["internal_note"]}'),
	(7, '2027-01-04 12:23:11.815795+00', 'admin', 'table.track', 'public.drafts', '{"excludeColumns": ["internal_note"]}'),
	(8, '2027-01-04 12:23:11.823305+00', 'admin', 'table.track', 'public.purchases', '{"excludeColumns": ["internal_note"]}'),
	(9, '2027-01-04 12:23:11.829793+00', 'admin', 'table.track', 'public.sessions', '{"excludeColumns": ["internal_note"]}'),
	(10, '2027-01-04 12:23:11.836032+00', 'admin', 'table.track', 'public.todos', '{"excludeColumns": ["internal_note"]}'),
	(11, '2027-01-04 12:23:11.843686+00', 'admin', 'table.track', 'public.visits', '{"excludeColumns": ["internal_note"]}'),
	(12, '2027-01-04 12:23:11.848627+00', 'admin', 'schema.track', 'public', '{"excludeColumns": ["internal_note"]}'),
	(13, '2027-01-04 12:23:12.306433+00', 'admin', 'collection.save', 'app', '{"tables": [{"table": "public.todos", "where": {"owner": {"claim": "sub"}}, "write": ["insert", "update", "delete"], "columns": null, "writeWhere": null, "writeColumns": null}, {"table": "public.devices", "where": {"owner": {"claim": "sub"}}, "write": null, "columns": ["id", "reset_token"], "writeWhere": null, "writeColumns": null}]}'),
	(14, '2027-01-04 12:23:12.374725+00', 'admin', 'key.create', '429f29b3-f10b-452f-8295-38b48b00dfa7', '{"id": "429f29b3-f10b-452f-8295-38b48b00dfa7", "name": "finance", "role": "auditor", "tables": ["public.customers", "public.purchases", "public.refunds"], "schemas": [], "createdAt": "2027-01-04T12:23:12.367594Z"}'),
	(15, '2027-01-04 12:23:12.494185+00', 'admin', 'key.create', '97c610e7-3cd6-4338-84a9-47e4d447da28', '{"id": "97c610e7-3cd6-4338-84a9-47e4d447da28", "name": "support", "role": "auditor", "tables": ["public.todos"], "schemas": [], "createdAt": "2027-01-04T12:23:12.482150Z"}'),
	(16, '2027-01-04 12:23:12.586507+00', 'admin', 'key.create', '00651dd2-2893-42dc-8dd6-171f84eda231', '{"id": "00651dd2-2893-42dc-8dd6-171f84eda231", "name": "everything", "role": "auditor", "tables": [], "schemas": [], "createdAt": "2027-01-04T12:23:12.581158Z"}'),
	(17, '2027-01-04 12:23:12.990057+00', 'admin', 'table.untrack', 'public.visits', NULL),
	(18, '2027-01-04 12:23:13.382522+00', 'admin', 'table.untrack', 'public.drafts', NULL),
	(19, '2027-01-04 12:23:13.47808+00', 'admin', 'table.track', 'public.drafts', '{}'),
	(20, '2027-01-04 12:23:13.655116+00', 'admin', 'row.erase', 'public.customers', '{"id": 36, "erased": ["email"], "entries": 2}');


--
-- Data for Name: api_key; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.api_key VALUES
	('429f29b3-f10b-452f-8295-38b48b00dfa7', 'finance', 'AUDITOR', 'f88f80f138223c93349b0ca6bb6a9f2a873a949116dd31374dac182e570fa143', '{public.customers,public.purchases,public.refunds}', '{}', '2027-01-04 12:23:12.367594+00'),
	('97c610e7-3cd6-4338-84a9-47e4d447da28', 'support', 'AUDITOR', '0791d42442d81ed97b51fe3985fdc1e16a65330f2f05da797702df2581252539', '{public.todos}', '{}', '2027-01-04 12:23:12.48215+00'),
	('00651dd2-2893-42dc-8dd6-171f84eda231', 'everything', 'AUDITOR', 'ce49bac57d290a5d277fffb751dd665e8f03616fb214f838e9425ec5daa7ada6', '{}', '{}', '2027-01-04 12:23:12.581158+00');


--
-- Data for Name: boot; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.boot VALUES
	('36ada028-1852-4148-bc91-00d0a1e4563e');


--
-- Data for Name: chain; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.chain VALUES
	(1, 'shape', 1, '7532649c28bb9d745225962b023a1630365dc5429b8f49cef37ff183dbbea0bc', '\xcec7f5949533fd330b749f6320fd0996d3127e15ed662ae39abaa38008326cae'),
	(2, 'shape', 2, 'c291bac437a4f4b3b83461b386cb20f0e2755f607dca178c410d5da967a133c6', '\x8d1804ab65ca10f78e27399234780c00a887fd23591d5b2d9b4634d22fe74b44'),
	(3, 'shape', 3, '30410910852abc4dacf67c570a71f6a5664c43441180d09cdf17d2d71e94e162', '\x13211951349def30d4aef3feabd7a0c2fa69ace39204921c400ec3abbc7a2dcb'),
	(4, 'shape', 4, 'ddbc8745ebd720e2be3d71f8a29971fc4499fc9a593e5eb94ceedf84ba844981', '\x0506b51bc3d554d13ff23c03b3d041bc9d7ac9cbc3908fbb86226b8ac44bba99'),
	(5, 'shape', 5, '28fb38d7856a2570e6394a45ce49c5a163042d7663653b38ebbcd5ea4bbab6b7', '\x256abe833758112b240fd1f2de8ef98d7646e3b83ae160b66a845e8da0630ebc'),
	(6, 'shape', 6, '3abb20223026c8095c88e0a10f5b5a940f3c4233f7f80a954619b6a8aa5be2cf', '\xed6101a483c67aa8ce72d64d5787c55b3186007b4429106bc2f347803419853f'),
	(7, 'shape', 7, 'b0294c3e471b75adb38ede45c7e501804b9457535612f8fa8ff1bc457d3c9f0f', '\xc66e783b814e4e3859103ba9e2a54d4c6d41b933370649de5e48b67963032bf0'),
	(8, 'shape', 8, '7c835049287efbbcec123befa942572393e744fc422489f882d0a753763a50f7', '\xbbac4fc6d5a5271c2622b145171bb98974d4f7dfbf568d337849637b293c2aa8'),
	(9, 'shape', 9, '21f6248989abf1d082538b9301b447ece5b9907b5d28e719d66b8ad37ce5c382', '\x1a16ee08f9a01e2b386e6129494e90d2ba22d8163fbb04c912098babdefe9a23'),
	(10, 'shape', 10, '805fd05366f17ccae26df1e1988794de7c2d64ea656afbf9d56ed4d8af539b58', '\x014b9ecd583248f1acbf7a86f75d40ab2dda155b11012e42fde6cfb072348147'),
	(11, 'event', 1, '0878d1ee3f6c098932c4a9dbac083164559930b3487f13224687762f4b36d90e', '\x5a8effb445e976c6dea0fc3661e7ef4bc7f688a8b9a0c5e84323231ad91ff61c'),
	(12, 'event', 2, '2455f4868fbaf2d4a64c4961d229ceb4c14fc909f9c3df133717a3e152f4956c', '\x5dcf23642109fc723f629b3d83a0bb612ccea8c29ad86bf9c7d47c6e1ab8dc4c'),
	(13, 'event', 3, '8c0a2e772b93f49f251b8d4d67238c662c555e2cdec15b61a98020aa329e1093', '\x091e295703c7c6cd9f4b3617aaab21ea5cbd2883082f80aff77aeae40556a11d'),
	(14, 'event', 4, 'fe5475b065324ad24f577e1ce4f9212303b5347bfb42634bf73b3c74042fa069', '\x5780d0b4a048dfcace7dd69fa4994d9ef7d5b8cb56c89a4394a5ef5f43203738'),
	(15, 'event', 5, '64259aabdff606dd16c9ed7b6d64cbacdb92c6bfc45e80cab633efc4e83b6260', '\x47f06c9ecc5a7ec06e292e4e40fd12ce1c84f02be1b7771727e6ccbc26254373'),
	(16, 'event', 6, '726ce346e3d43a730d11914a91114d872dd13bce77c65d4c2dde8c110874752b', '\xe922eba0bd08a3ec2f1cbe7ae50146cb3accbf87a865555866ff7447b4edccf8'),
	(17, 'event', 7, '80edcb9921ced3a6afa7438bc29d030bf1eb8c5294d96c2deda637c064d68dfb', '\x3d87e77829ddabf6a3dcbb58a9ce7d09adf8086919fbfe3e7bdcd9a5940836e3'),
	(18, 'event', 8, '94bbb6cd46184ea40c2fb7181849a5f5a097e5c0d953db7cc299f929207bb9e3', '\xa039d712874272c8d9990b216c9a00ec0eb5c1c99b5551534cb5357b2ae5649a'),
	(19, 'event', 9, '9338728ff86f2490fa315f711c8612e5be6142e67d121754a9f81bd4014ac638', '\xe199d16c47d024e62a9b86d0c95569b8e91bbafbc4be88508cb9ba0deb214258'),
	(20, 'event', 10, 'cc2a5fc6a687fa42b32a971abc02467c7866b7deef7ae62ee35d0a31837e2bed', '\xe629816b9bee5a93f79707c6bf40972c04e0a3f06a40a3f9a6318c5accb24431'),
	(21, 'event', 11, '213f53d513f0e912a3ca7aa984e3c10eeeb19e8f12870970f9d5421e306ca70b', '\xf92b58799d68a024d4a4ea4881c7170c49abe5e2945aa05d059cdccd00d5abc2'),
	(22, 'event', 12, '0551d138be4342d9fe09831317d2e94368ae3459b8fc3264844f3fd7f08125bd', '\xe3399175715bd2a6b51f3f39af2cd0b80baad477c70b1384b7e2f0c2f0e10e31'),
	(23, 'event', 13, 'feaa504440abd18915f4c2b67ffc813b805127c661147d07f2eb951ac6f64f50', '\xac5725eb46659481b4c6c244bb78519d95af024877441bb9f7a708f4325dacbe'),
	(24, 'event', 14, '2d803b48c66025459e2246e9b9a9e41d65c9a137c4c931560685802e2e097917', '\x57003c5656d3b8dc41f5fd3dd69b52543f0dd0cb675204165282442811423c3c'),
	(25, 'event', 15, '31fd0e6868b24b5d75f5fa13f1d3ce20dcc63055e181d6270a67ccb514134a7c', '\x08be9d8d490887b73ff27c0617dc93220d09dff24bec27befb99f954424692f9'),
	(26, 'event', 16, '4c1f0af8ba1b52d2b2912d777f6cb818e7563369a88e983bf917395e646363f7', '\x2dc5a1bcfdf64c594f31ec9e530fa914b36517eab9bf3be8014a6a2676972320'),
	(27, 'event', 17, 'b0d223f760ab2f6f16010c34e8bf0960219a545060773a48e42bcce0d4d9d4bb', '\xe1a9f75258ee4cfe277e4938f0de03ee209ade2984a68178c8c2ab80b3cbded7'),
	(28, 'block', 13, '{"after":{"version":-9223372036854775808,"position":-2147483648},"until":{"version":13,"position":2147483647},"segments":[{"table":1,"entries":1,"version":1,"time":1799065391545394,"hash":"b86c9f3445b64f79da3d8a88d62fc235957ae55a4a16d490ba174508ac375d88"},{"table":2,"entries":1,"version":2,"time":1799065391681277,"hash":"94c8ff6d8bb5c5be473a42a5ca59ebd22443d2a8520033d9e51776cb131c65c5"},{"table":3,"entries":1,"version":3,"time":1799065391734995,"hash":"340a108d0eb5450993fca3bd20174a8486352e83c89af0864d46d4a66195558f"},{"table":4,"entries":1,"version":4,"time":1799065391792831,"hash":"133615604a0cf5b312409eb38a69eb2d720dcdc0db05c4dc8d20354cbdd058df"},{"table":5,"entries":1,"version":5,"time":1799065391806378,"hash":"7850ffd1c24dfbd3a1e28ff31cd4bae95709584732b96da9a3afd6a7005461b5"},{"table":6,"entries":1,"version":6,"time":1799065391815408,"hash":"033ee45622534c47b9b7f1c0153af10d519e24b12aad509221025932e3b0cf6d"},{"table":7,"entries":1,"version":7,"time":1799065391822696,"hash":"c646d0dd3275d651b8873735c07eea24cffd8822cb2b445bf5a2b80d0d27312d"},{"table":8,"entries":1,"version":8,"time":1799065391829419,"hash":"0d4f79bde73482ed6711c18c7a944f55094e0f5567a0ad408a9783bc49f3ad01"},{"table":9,"entries":1,"version":9,"time":1799065391835683,"hash":"f7a48e1086c4bb6ddce7edb5ddb223d15b978eda10599ffebfa64de6d82e7d20"},{"table":10,"entries":4,"version":13,"time":1799065392989425,"hash":"93f72d983b5a3eaf09367a01521a4c3be9524ccb80363f8d69c64dc46a344916"}]}', '\x13835e3de411bf2bebac81038de42f89396b61d3c0003f8560e0c6afe3e1f841'),
	(29, 'purge', 10, '{"at":1799065393090257,"actor":"admin","version":13,"time":1799065392989425}', '\x9870f9f81ae2c0896dbef5561ac9e94b55326443ff2e6a11fced11c960e3c98b'),
	(30, 'shape', 11, '51a178bdde08b5cd8879de7d10dd86d06aae0a88385a41b4c485689ce87fedf2', '\x4673316d4fa287d5c4bb419ba517c43261597f833fd0495688b9e11b0b131c66'),
	(31, 'shape', 12, '996b72a1a128123c1d37fc81e3aeabd407094f487670879a3f8fe9fc61507558', '\x24af9d5c10c17d63338c619ceeed7e02fe779220065be0a9b38b5f650db05bb3'),
	(32, 'shape', 13, 'da5f3e123765d0b00b59aba7e04756cc449a1ce0041b27ac4a7545c7da291722', '\x0a7b43595ac2ceabc8ec28bbd0d64dd4ba374ea4d28ad1eb413f53513dea0f6d'),
	(33, 'event', 18, '3fe08fdc6ff8597d376eae1cbf1a032dfbc9ee7fa9b5b2ae3ede98bed14945f1', '\x8863c83397e3929cc6ef45431861099c3b472fb24d235d1905184be6c04c699b'),
	(34, 'event', 19, 'fb5a811c2af98094e9cb9e124970d63adf87e6ae6b4131facd4956f9c110c97a', '\x1dc9d7e0c2f7c80554a99d717fdbd11defdda094b2d11e17f0a76bbf1c5da027'),
	(35, 'block', 31, '{"after":{"version":13,"position":2147483647},"until":{"version":31,"position":2147483647},"segments":[{"table":0,"entries":2,"version":18,"time":1799065393266646,"hash":"d8bd7a5d37458e4a9409c01141deff84f4d5f7a1190c015e76d32b75f9d4533b"},{"table":1,"entries":3,"version":21,"time":1799065393268083,"hash":"8d3bf6e1a96e4e400a796484e771ec3ac1c7ac8c6707f18cacbcbb525a7568f8"},{"table":2,"entries":1,"version":25,"time":1799065393274465,"hash":"9849f9a0338ca464ab170f5e20a1205f934d2dfd8e537336fad8164699dc8dd8"},{"table":3,"entries":2,"version":28,"time":1799065393278285,"hash":"09ab1b017b4dc991498a1e811aada36caceae26e452ae8c2ecaaaae72faeeae7"},{"table":4,"entries":1,"version":23,"time":1799065393271201,"hash":"21273c1186724350842382f0c722623b57568abe8701011e50338e4c0109c73f"},{"table":5,"entries":1,"version":24,"time":1799065393272861,"hash":"d423f1961e96dbb15f26a4221685c4de980b75b446e8d90d3c3df99456c7c9ec"},{"table":6,"entries":3,"version":31,"time":1799065393474406,"hash":"6e38bc3746969fd075d3b3632074668ed0a9eb54ce977e930d2c42e297aac241"},{"table":7,"entries":6,"version":20,"time":1799065393267990,"hash":"5370218206b380b2670b9dc935afbfb41763d6593f5f1d3647f9d717ba03b942"},{"table":8,"entries":1,"version":26,"time":1799065393276144,"hash":"06ffe75f81f5a4b909ecc21097afffead3df3f7ef182958c55a1dba04453a92e"},{"table":9,"entries":3,"version":22,"time":1799065393269792,"hash":"929d29d95cc79c6e33e4de1fccabfb075bae70b9d312c54304f5983d446e9fde"}]}', '\x28cf83bfad7d2fb3ed768b61cb812a6da87e19cfc337668966b4f128f6b961f2'),
	(36, 'erasure', 1, '{"at":1799065393647822,"actor":"admin","erased":["email"],"entries":2,"firstVersion":14,"lastVersion":21,"redactions":"bdf865be106f00dd1e4e0ed815ff9c469163b600b0aa058cfd2252ceb2ce8123"}', '\x575c21c9e8ac758b2379b7bea46538250ba6354398fcfb224c19f825c5adc1fb'),
	(37, 'event', 20, '09bbf5a9c794234a7473b178a762fb9de1e70ef37328189590d873f94c8e4919', '\xfb0cdd228b2b2630f5cea633c3ac8eb1e6774dd96418ff6e2fcd444d645967df'),
	(38, 'block', 32, '{"after":{"version":31,"position":2147483647},"until":{"version":32,"position":2147483647},"segments":[{"table":9,"entries":1,"version":32,"time":1799065393926288,"hash":"9caaed37c8352ab3b515c52bbc700f302e87f078d63a005950e6660d3e50abdb"}]}', '\x3f215ebe2851d240a6e4641a6f63a142e2bb9cdb76b461f4197c76b28b9e6687');


--
-- Data for Name: chain_lock; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: chain_redaction; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.chain_redaction VALUES
	(14, 1, 5, 36, '\x8fd8b6da97705a90e3ea01758616dce86807c85d4eab2db8b895ebc5fc706375'),
	(21, 0, 5, 36, '\x9022faaa9831c87805613d2daa06a2261abd6b2839b809199eb797800b90a6a9');


--
-- Data for Name: chain_salt; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.chain_salt VALUES
	(14, 1, 1, '\x872163c16b6875a4eb9c5166a0c5718d47b810b5351a46be4eae46eff6059e728a6b2d0d40d51ee77a819ec29c11141a0dbb522912abff83211d0316f2554ed95acc8043c8aee7faa4a622bbf3ebb62800000000000000000000000000000000'),
	(21, 0, 1, '\x855de57a2a6be1cb15797f3198e5274473b243151d2f523252b3d9a8a6a27dd30cd06fe2d07a10c15d856d4db4032998955cee1fb3cd8d2e6c84df2084a83a78b4f977e7d3160c90c9473068205863ee00000000000000000000000000000000');


--
-- Data for Name: chain_segment; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.chain_segment VALUES
	(28, 1, 1, '\xa7a7a04a2bb88390add78b7639c3f49b', NULL, 0, NULL, '\x0000b86c'),
	(28, 2, 2, '\xc9cb9c22286069d3a4c3b13dcaeb4b78', NULL, 0, NULL, '\x000194c8'),
	(28, 3, 3, '\xc33a19f58bda2a5f8d9393a3cf6df08d', NULL, 0, NULL, '\x0002340a'),
	(28, 4, 4, '\x3f9662c18fa15d88f936da4005123bd2', NULL, 0, NULL, '\x00031336'),
	(28, 5, 5, '\xf765e9b4e20ac40c3a44da06fa5a2e61', NULL, 0, NULL, '\x00047850'),
	(28, 6, 6, '\x602b5c39edd6711d5c0e11cb6d4ff1e5', NULL, 0, NULL, '\x0005033e'),
	(28, 7, 7, '\x660e06309f02b72dbdd158fa0e4942d4', NULL, 0, NULL, '\x0006c646'),
	(28, 8, 8, '\x65a2ac6e566c12523e8da1fbd403b4f4', NULL, 0, NULL, '\x00070d4f'),
	(28, 9, 9, '\x6d59a404a7978df5ed980afa1feb9fa8', NULL, 0, NULL, '\x0008f7a4'),
	(38, 9, 32, '\xbe3db0aec44e5aedf6019467e2d19e2c', NULL, 0, NULL, '\x00009caa'),
	(35, 0, 18, '\x61c887702caaf25c35738d1b5c7b8c05', NULL, 0, NULL, '\x000301100004d8bd'),
	(35, 2, 25, '\xd700f8dfd28e66784958471a19fe91ff', NULL, 0, NULL, '\x000b9849'),
	(35, 3, 28, '\xd3461a8b881464db7c87759b6f2e3fc4', NULL, 0, NULL, '\x000d5488000e09ab'),
	(35, 4, 23, '\xaaf705d9b414e1e829c017261708c63f', NULL, 0, NULL, '\x00092127'),
	(35, 5, 24, '\x7a0dd96404749218aa43348e629b684d', NULL, 0, NULL, '\x000ad423'),
	(35, 6, 31, '\x1a516c424ca1177e2bd4b1607f1758f3', NULL, 0, NULL, '\x000fa34f0010409a00116e38'),
	(35, 7, 20, '\x04794de5e09d36bc13639bba75500109', NULL, 0, NULL, '\x000159f80001e1ea000218280005bf180006a62e00065370'),
	(35, 8, 26, '\x4d19be1f7c2861234df672165ca0c43d', NULL, 0, NULL, '\x000c06ff'),
	(35, 9, 22, '\x32921f9b0c1c191ee8bd2ea9ed746058', NULL, 0, NULL, '\x000869750008bfea0008929d'),
	(35, 1, 21, NULL, '\xc75c82f0c6a9fce8201b803e93f0c9230000000000000000000000000000000000000000000000000000000000000000', 0, NULL, '\x0000ba29000051a600078d3b');


--
-- Data for Name: cleanup_lock; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.cleanup_lock VALUES
	(1);


--
-- Data for Name: collection; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.collection VALUES
	(1, 'app', '[{"where": {"name": "sub", "test": "claim", "column": {"id": 2, "name": "owner", "type": "text", "comparison": "TEXT"}}, "write": ["insert", "update", "delete"], "tableId": 9, "columnIds": null, "writeWhere": null, "writeColumnIds": null}, {"where": {"name": "sub", "test": "claim", "column": {"id": 2, "name": "owner", "type": "text", "comparison": "TEXT"}}, "write": [], "tableId": 5, "columnIds": [1, 3], "writeWhere": null, "writeColumnIds": null}]');


--
-- Data for Name: commit; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.commit VALUES
	(1, '2027-01-04 12:23:11.545394+00', '2027-01-04 12:23:11.614718+00', 1, true),
	(2, '2027-01-04 12:23:11.681277+00', '2027-01-04 12:23:11.696793+00', 1, false),
	(3, '2027-01-04 12:23:11.734995+00', '2027-01-04 12:23:11.747088+00', 1, false),
	(4, '2027-01-04 12:23:11.792831+00', '2027-01-04 12:23:11.885207+00', 1, false),
	(5, '2027-01-04 12:23:11.806378+00', '2027-01-04 12:23:11.885234+00', 1, false),
	(6, '2027-01-04 12:23:11.815408+00', '2027-01-04 12:23:11.885236+00', 1, false),
	(7, '2027-01-04 12:23:11.822696+00', '2027-01-04 12:23:11.885238+00', 1, false),
	(8, '2027-01-04 12:23:11.829419+00', '2027-01-04 12:23:11.88524+00', 1, false),
	(9, '2027-01-04 12:23:11.835683+00', '2027-01-04 12:23:11.885241+00', 1, false),
	(13, '2027-01-04 12:23:12.989425+00', '2027-01-04 12:23:13.00908+00', 1, false),
	(14, '2027-01-04 12:23:13.246943+00', '2027-01-04 12:23:13.361788+00', 2, false),
	(15, '2027-01-04 12:23:13.248909+00', '2027-01-04 12:23:13.361806+00', 2, false),
	(16, '2027-01-04 12:23:13.249086+00', '2027-01-04 12:23:13.361809+00', 1, false),
	(17, '2027-01-04 12:23:13.261557+00', '2027-01-04 12:23:13.36181+00', 1, false),
	(18, '2027-01-04 12:23:13.266646+00', '2027-01-04 12:23:13.361812+00', 1, false),
	(19, '2027-01-04 12:23:13.26783+00', '2027-01-04 12:23:13.361813+00', 1, false),
	(20, '2027-01-04 12:23:13.26799+00', '2027-01-04 12:23:13.361815+00', 2, false),
	(21, '2027-01-04 12:23:13.268083+00', '2027-01-04 12:23:13.361816+00', 1, false),
	(22, '2027-01-04 12:23:13.269792+00', '2027-01-04 12:23:13.361817+00', 3, false),
	(23, '2027-01-04 12:23:13.271201+00', '2027-01-04 12:23:13.361818+00', 1, false),
	(24, '2027-01-04 12:23:13.272861+00', '2027-01-04 12:23:13.361828+00', 1, false),
	(25, '2027-01-04 12:23:13.274465+00', '2027-01-04 12:23:13.36183+00', 1, false),
	(26, '2027-01-04 12:23:13.276144+00', '2027-01-04 12:23:13.361831+00', 1, false),
	(27, '2027-01-04 12:23:13.277987+00', '2027-01-04 12:23:13.361832+00', 1, false),
	(28, '2027-01-04 12:23:13.278285+00', '2027-01-04 12:23:13.361834+00', 1, false),
	(29, '2027-01-04 12:23:13.279765+00', '2027-01-04 12:23:13.361835+00', 1, false),
	(30, '2027-01-04 12:23:13.382235+00', '2027-01-04 12:23:13.400965+00', 1, false),
	(31, '2027-01-04 12:23:13.474406+00', '2027-01-04 12:23:13.495639+00', 1, false),
	(32, '2027-01-04 12:23:13.926288+00', '2027-01-04 12:23:13.948307+00', 1, false);


--
-- Data for Name: flyway_schema_history; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.flyway_schema_history VALUES
	(0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"tidemark"', NULL, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(1, '1', 'access', 'SQL', 'db/migration/V1__access.sql', 1131644906, 'postgres', '2027-01-04 12:23:10.077612', 11, true),
	(2, '2', 'capture and log', 'SQL', 'db/migration/V2__capture_and_log.sql', -1657372117, 'postgres', '2027-01-04 12:23:10.077612', 31, true),
	(3, '3', 'retention', 'SQL', 'db/migration/V3__retention.sql', 2089822399, 'postgres', '2027-01-04 12:23:10.077612', 5, true),
	(4, '4', 'collections and push', 'SQL', 'db/migration/V4__collections_and_push.sql', -26359145, 'postgres', '2027-01-04 12:23:10.077612', 3, true),
	(5, '5', 'audit', 'SQL', 'db/migration/V5__audit.sql', -1827590213, 'postgres', '2027-01-04 12:23:10.077612', 17, true),
	(6, '6', 'watermelondb', 'SQL', 'db/migration/V6__watermelondb.sql', 1588157934, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(7, NULL, 'add event triggers', 'SQL', 'db/function/R__add_event_triggers.sql', 35114065, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(8, NULL, 'adopt', 'SQL', 'db/function/R__adopt.sql', -1340695944, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(9, NULL, 'attach triggers', 'SQL', 'db/function/R__attach_triggers.sql', 1562614418, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(10, NULL, 'attached id', 'SQL', 'db/function/R__attached_id.sql', 1393592838, 'postgres', '2027-01-04 12:23:10.077612', 7, true),
	(11, NULL, 'capture', 'SQL', 'db/function/R__capture.sql', -1910785575, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(12, NULL, 'capture existing rows', 'SQL', 'db/function/R__capture_existing_rows.sql', 639551577, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(13, NULL, 'capture row', 'SQL', 'db/function/R__capture_row.sql', -1467410450, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(14, NULL, 'capture truncate', 'SQL', 'db/function/R__capture_truncate.sql', 376785448, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(15, NULL, 'changes view', 'SQL', 'db/function/R__changes_view.sql', 1142083449, 'postgres', '2027-01-04 12:23:10.077612', 4, true),
	(16, NULL, 'count statement', 'SQL', 'db/function/R__count_statement.sql', 1272133222, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(17, NULL, 'describe statement', 'SQL', 'db/function/R__describe_statement.sql', 463761979, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(18, NULL, 'describe table', 'SQL', 'db/function/R__describe_table.sql', 2076471260, 'postgres', '2027-01-04 12:23:10.077612', 4, true),
	(19, NULL, 'describe type', 'SQL', 'db/function/R__describe_type.sql', -1373009529, 'postgres', '2027-01-04 12:23:10.077612', 4, true),
	(20, NULL, 'detach triggers', 'SQL', 'db/function/R__detach_triggers.sql', 1740022813, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(21, NULL, 'fingerprints', 'SQL', 'db/function/R__fingerprints.sql', 2022225514, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(22, NULL, 'home', 'SQL', 'db/function/R__home.sql', 1210772900, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(23, NULL, 'ignores search path', 'SQL', 'db/function/R__ignores_search_path.sql', 810692592, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(24, NULL, 'known id', 'SQL', 'db/function/R__known_id.sql', 2101443390, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(25, NULL, 'locate', 'SQL', 'db/function/R__locate.sql', 48363459, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(26, NULL, 'members of', 'SQL', 'db/function/R__members_of.sql', 308503127, 'postgres', '2027-01-04 12:23:10.077612', 2, true),
	(27, NULL, 'missing right', 'SQL', 'db/function/R__missing_right.sql', -1286440529, 'postgres', '2027-01-04 12:23:10.077612', 3, true),
	(28, NULL, 'note', 'SQL', 'db/function/R__note.sql', -914839984, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(29, NULL, 'note commands', 'SQL', 'db/function/R__note_commands.sql', 230918324, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(30, NULL, 'note definition', 'SQL', 'db/function/R__note_definition.sql', -1381815463, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(31, NULL, 'note drops', 'SQL', 'db/function/R__note_drops.sql', -1735131690, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(32, NULL, 'on ddl', 'SQL', 'db/function/R__on_ddl.sql', 1306913248, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(33, NULL, 'own ddl mark', 'SQL', 'db/function/R__own_ddl_mark.sql', -1853875495, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(34, NULL, 'pinned images', 'SQL', 'db/function/R__pinned_images.sql', -727453737, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(35, NULL, 'refusal', 'SQL', 'db/function/R__refusal.sql', 2040477949, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(36, NULL, 'relation of', 'SQL', 'db/function/R__relation_of.sql', 1860358630, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(37, NULL, 'remove event triggers', 'SQL', 'db/function/R__remove_event_triggers.sql', 1495717050, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(38, NULL, 'run own ddl', 'SQL', 'db/function/R__run_own_ddl.sql', 1186275269, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(39, NULL, 'signature', 'SQL', 'db/function/R__signature.sql', -2057812864, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(40, NULL, 'source of', 'SQL', 'db/function/R__source_of.sql', 769168235, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(41, NULL, 'split statements', 'SQL', 'db/function/R__split_statements.sql', 892283667, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(42, NULL, 'start capture', 'SQL', 'db/function/R__start_capture.sql', -1785814918, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(43, NULL, 'statement spans', 'SQL', 'db/function/R__statement_spans.sql', -1850327148, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(44, NULL, 'table id of', 'SQL', 'db/function/R__table_id_of.sql', -1604090162, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(45, NULL, 'triggers of', 'SQL', 'db/function/R__triggers_of.sql', 330294779, 'postgres', '2027-01-04 12:23:10.077612', 1, true),
	(46, NULL, 'trimmed', 'SQL', 'db/function/R__trimmed.sql', 1800120931, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(47, NULL, 'types of', 'SQL', 'db/function/R__types_of.sql', -77168152, 'postgres', '2027-01-04 12:23:10.077612', 0, true),
	(48, NULL, 'watch stamp', 'SQL', 'db/function/R__watch_stamp.sql', -1992544774, 'postgres', '2027-01-04 12:23:10.077612', 0, true);


--
-- Data for Name: generation; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.generation VALUES
	('sealer', 8),
	('catalog', 18);


--
-- Data for Name: horizon; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.horizon VALUES
	(10, 13, '2027-01-04 12:23:12.989425+00', 0, 13, 0);


--
-- Data for Name: incarnation; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: intake; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: layout; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.layout OVERRIDING SYSTEM VALUE VALUES
	(1, '\x9aa993ae8083e110735e9d48ef6d1abe8fa011336d3cffe316b81071f4a8b56e', '{"name": "visits", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "page", "number": 2, "typeId": 25}], "schema": "public", "relation": 16732}'),
	(2, '\xccebd7116b94330ed5b041c1503b246c1a8be0c924c584e0a5488f8594106bb5', '{"name": "customers", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "name", "number": 2, "typeId": 25}, {"name": "email", "number": 3, "typeId": 25}, {"name": "card", "number": 4, "typeId": 25}], "schema": "public", "relation": 16679}'),
	(3, '\x78032e4c348278a477a75974bf1f3b430c56a2b19e23948ae2e380a1f8233d5f', '{"name": "purchases", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "customer_id", "number": 2, "typeId": 23}, {"name": "state", "number": 3, "typeId": 16674}, {"name": "total", "number": 4, "typeId": 1700}], "schema": "public", "relation": 16686}'),
	(4, '\xaf757f418b3f7e47ed55e2d3b8fa923173243cf48d303fe6655909a5f9192c8c', '{"name": "orders", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "customer_id", "number": 2, "typeId": 23}, {"name": "status", "number": 3, "typeId": 16674}, {"name": "total", "number": 4, "typeId": 1700}], "schema": "public", "relation": 16686}'),
	(5, '\x0eb541b275d1fe3118b291c7b6162e8d0261b98379295001d707af1b31e16916', '{"name": "todos", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "owner", "number": 2, "typeId": 25}, {"name": "title", "number": 3, "typeId": 25}, {"name": "done", "number": 4, "typeId": 16}], "schema": "public", "relation": 16696}'),
	(6, '\x9af61cfa4f83bf47d352a39ff1d33f4c238f01179dcfaebc883624c7264f534d', '{"name": "accounts", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "login", "number": 2, "typeId": 25}, {"name": "password_hash", "number": 3, "typeId": 25}, {"name": "api_key", "number": 4, "typeId": 25}, {"name": "token_count", "number": 5, "typeId": 23}], "schema": "public", "relation": 16704}'),
	(7, '\x8c88f0c7702b9e34c6805544f2938e5f99a8da58f6c017df0acc07a4539909a3', '{"name": "devices", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "owner", "number": 2, "typeId": 25}, {"name": "reset_token", "number": 3, "typeId": 25}], "schema": "public", "relation": 16711}'),
	(8, '\x31fe67a3c9aa2a4f687948ea485454dcca0546620df286170943997fca0d5787', '{"name": "integrations", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "client_secret", "number": 2, "typeId": 25}, {"name": "note", "number": 3, "typeId": 25}], "schema": "public", "relation": 16718}'),
	(9, '\x91863d269d3fc39fc134c35056dc4d9cc47437e1c11e4d4a98f8ddc027152ec3', '{"name": "sessions", "fields": [{"name": "session_key", "number": 1, "typeId": 25}, {"name": "session_data", "number": 2, "typeId": 25}], "schema": "public", "relation": 16725}'),
	(10, '\xb625a4a884d6bd14a834d6ee2ea97367dccaa63f0bdc214b44b599faf7c18839', '{"name": "readings", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "value", "number": 2, "typeId": 23}], "schema": "public", "relation": 16746}'),
	(11, '\x2a1006ed88a85c5428a0321c29fb4c49769106aab6737befaa2dba64e8fbde26', '{"name": "drafts", "fields": [{"name": "id", "number": 1, "typeId": 23}, {"name": "body", "number": 2, "typeId": 25}, {"name": "internal_note", "number": 3, "typeId": 25}], "schema": "public", "relation": 16739}');


--
-- Data for Name: log; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.log VALUES
	(1, '2027-01-04 12:23:11.545394+00', 0, 1, 1, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(2, '2027-01-04 12:23:11.681277+00', 0, 2, 2, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(3, '2027-01-04 12:23:11.734995+00', 0, 3, 3, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(4, '2027-01-04 12:23:11.792831+00', 0, 4, 4, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(5, '2027-01-04 12:23:11.806378+00', 0, 5, 5, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(6, '2027-01-04 12:23:11.815408+00', 0, 6, 6, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(7, '2027-01-04 12:23:11.822696+00', 0, 7, 7, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(8, '2027-01-04 12:23:11.829419+00', 0, 8, 8, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(9, '2027-01-04 12:23:11.835683+00', 0, 9, 9, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746172746564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(14, '2027-01-04 12:23:13.246943+00', 0, 1, 1, NULL, NULL, 'I', '00000001-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c226e616d65223a22416e6e222c22656d61696c223a22616e6e406578616d706c652e636f6d227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(15, '2027-01-04 12:23:13.248909+00', 0, 7, 7, NULL, NULL, 'I', '00000007-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c22637573746f6d65725f6964223a312c227374617465223a226e6577222c22746f74616c223a2231302e3530227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(15, '2027-01-04 12:23:13.248909+00', 1, 7, 7, NULL, NULL, 'I', '00000007-0000-0000-0000-000000000002', '\x7b226964223a327d', NULL, NULL, NULL, '\x7b226964223a322c22637573746f6d65725f6964223a322c227374617465223a226e6577222c22746f74616c223a22332e3030227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(16, '2027-01-04 12:23:13.249086+00', 0, 7, 7, 33, 18, 'U', '00000007-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, '\x5b227374617465225d', '\x6e6577', '\x7b226964223a312c22637573746f6d65725f6964223a312c227374617465223a2270616964222c22746f74616c223a2231302e3530227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(17, '2027-01-04 12:23:13.261557+00', 0, 7, 11, NULL, NULL, 'S', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22636f6d6d616e64223a22414c544552205441424c45222c2273746174656d656e74223a22616c746572207461626c65207075726368617365732072656e616d6520746f206f7264657273222c2264696666223a7b226e616d65223a7b2266726f6d223a227075626c69632e707572636861736573222c22746f223a227075626c69632e6f7264657273227d7d7d', NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(18, '2027-01-04 12:23:13.266646+00', 0, 7, 12, NULL, NULL, 'S', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22636f6d6d616e64223a22414c544552205441424c45222c2273746174656d656e74223a22616c746572207461626c65206f72646572732072656e616d6520737461746520746f20737461747573222c2264696666223a7b2272656e616d6564223a5b7b2266726f6d223a227374617465222c22746f223a22737461747573227d5d7d7d', NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(19, '2027-01-04 12:23:13.26783+00', 0, 7, 12, 50, 3, 'U', '00000007-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, '\x5b22746f74616c225d', '\x302e35', '\x7b226964223a312c22637573746f6d65725f6964223a312c22737461747573223a2270616964222c22746f74616c223a2231322e3030227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(20, '2027-01-04 12:23:13.26799+00', 0, 7, 12, NULL, NULL, 'D', '00000007-0000-0000-0000-000000000002', '\x7b226964223a327d', NULL, NULL, '\x7b226964223a322c22637573746f6d65725f6964223a322c22737461747573223a226e6577222c22746f74616c223a22332e3030227d', NULL, NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(20, '2027-01-04 12:23:13.26799+00', 1, 7, 12, NULL, NULL, 'I', '00000007-0000-0000-0000-000000000003', '\x7b226964223a337d', '\x7b226964223a327d', NULL, NULL, '\x7b226964223a332c22637573746f6d65725f6964223a322c22737461747573223a226e6577222c22746f74616c223a22332e3030227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(22, '2027-01-04 12:23:13.269792+00', 0, 9, 9, NULL, NULL, 'I', '00000009-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c226f776e6572223a22616e6e222c227469746c65223a22427579206d696c6b222c22646f6e65223a66616c73657d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(22, '2027-01-04 12:23:13.269792+00', 1, 9, 9, NULL, NULL, 'I', '00000009-0000-0000-0000-000000000002', '\x7b226964223a327d', NULL, NULL, NULL, '\x7b226964223a322c226f776e6572223a22616e6e222c227469746c65223a2243616c6c20426f62222c22646f6e65223a66616c73657d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(22, '2027-01-04 12:23:13.269792+00', 2, 9, 9, NULL, NULL, 'I', '00000009-0000-0000-0000-000000000003', '\x7b226964223a337d', NULL, NULL, NULL, '\x7b226964223a332c226f776e6572223a22626f62222c227469746c65223a224e6f7420666f7220416e6e222c22646f6e65223a66616c73657d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(23, '2027-01-04 12:23:13.271201+00', 0, 4, 4, NULL, NULL, 'I', '00000004-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c226c6f67696e223a22616e6e222c2270617373776f72645f68617368223a226c6f676765642d68617368222c226170695f6b6579223a226c6f676765642d6b6579222c22746f6b656e5f636f756e74223a307d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(24, '2027-01-04 12:23:13.272861+00', 0, 5, 5, NULL, NULL, 'I', '00000005-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c226f776e6572223a22616e6e222c2272657365745f746f6b656e223a226e616d65642d696e2d612d72756c65227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(25, '2027-01-04 12:23:13.274465+00', 0, 2, 2, NULL, NULL, 'I', '00000002-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c22636c69656e745f736563726574223a226e616d65642d696e2d6f7074696f6e73227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(26, '2027-01-04 12:23:13.276144+00', 0, 8, 8, NULL, NULL, 'I', '00000008-ee41-91f8-6e1a-44aa5ceb776c', '\x7b2273657373696f6e5f6b6579223a226c6f676765642d73657373696f6e227d', NULL, NULL, NULL, '\x7b2273657373696f6e5f6b6579223a226c6f676765642d73657373696f6e222c2273657373696f6e5f64617461223a2264617461227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(27, '2027-01-04 12:23:13.277987+00', 0, 3, 3, NULL, NULL, 'I', '00000003-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, NULL, NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(28, '2027-01-04 12:23:13.278285+00', 0, 3, 3, NULL, NULL, 'U', '00000003-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, '\x5b2276616c7565225d', NULL, NULL, NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(29, '2027-01-04 12:23:13.279765+00', 0, 6, 6, NULL, NULL, 'I', '00000006-0000-0000-0000-000000000001', '\x7b226964223a317d', NULL, NULL, NULL, '\x7b226964223a312c22626f6479223a226669727374227d', NULL, NULL, 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(30, '2027-01-04 12:23:13.382235+00', 0, 6, 6, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f73746f70706564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(31, '2027-01-04 12:23:13.474406+00', 0, 6, 13, NULL, NULL, 'R', NULL, NULL, NULL, NULL, NULL, NULL, '\x7b22726561736f6e223a22747261636b696e675f726573756d6564227d', NULL, 'admin', NULL, 'postgres', NULL),
	(14, '2027-01-04 12:23:13.246943+00', 1, 1, 1, NULL, NULL, 'I', '00000001-0000-0000-0000-000000000002', '\x7b226964223a327d', NULL, NULL, NULL, '\x7b226964223a322c226e616d65223a22457665222c22656d61696c223a6e756c6c7d', NULL, '\x5b22656d61696c225d', 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(21, '2027-01-04 12:23:13.268083+00', 0, 1, 1, NULL, NULL, 'U', '00000001-0000-0000-0000-000000000002', '\x7b226964223a327d', NULL, '\x5b5d', '\x7b226964223a322c226e616d65223a22457665222c22656d61696c223a6e756c6c7d', '\x7b226964223a322c226e616d65223a22457665222c22656d61696c223a6e756c6c7d', NULL, '\x5b22656d61696c225d', 'bob', '\x7b227469636b6574223a3531387d', 'postgres', NULL),
	(32, '2027-01-04 12:23:13.926288+00', 0, 9, 9, NULL, NULL, 'I', '00000009-0000-0000-0000-000000000004', '\x7b226964223a347d', NULL, NULL, NULL, '\x7b226964223a342c226f776e6572223a22616e6e222c227469746c65223a2246726f6d207468652070686f6e65222c22646f6e65223a66616c73657d', NULL, NULL, 'ann', NULL, 'postgres', NULL);


--
-- Data for Name: push_receipt; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.push_receipt VALUES
	('fb7e46c1-1446-527e-47d7-b2ffe2237b0b', '44bc8df1-6c6b-569c-e93a-8d38165c8a3a', '2027-01-04 12:23:13.921453+00', 32, '{00000009-0000-0000-0000-000000000004}', '{9}', '[{"mutation":0,"tableId":9,"shapeId":9,"key":"{\"id\":4}","row":"{\"id\":4,\"owner\":\"ann\",\"title\":\"From the phone\",\"done\":false}","changed":["id","owner","title","done"]}]');


--
-- Data for Name: round_lock; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: settings; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.settings VALUES
	(1, -543708196, 'forever', true, true, 'd717baa5-7469-4ac4-8b26-d746bad86872');


--
-- Data for Name: shape; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.shape OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1, 0, '{"key": [1], "name": "customers", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "name", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "email", "type": "text", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "text"}, "name": "card", "type": "text", "captured": false, "generated": false}], "partitioned": false}'),
	(2, 2, 2, 0, '{"key": [1], "name": "integrations", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "client_secret", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "note", "type": "text", "captured": false, "generated": false}], "partitioned": false}'),
	(3, 3, 3, 0, '{"key": [1], "name": "readings", "schema": "public", "capture": "keys", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "int4"}, "name": "value", "type": "integer", "captured": true, "generated": false}], "partitioned": true}'),
	(4, 4, 4, 0, '{"key": [1], "name": "accounts", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "login", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "password_hash", "type": "text", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "text"}, "name": "api_key", "type": "text", "captured": true, "generated": false}, {"id": 5, "form": {"kind": "int4"}, "name": "token_count", "type": "integer", "captured": true, "generated": false}], "partitioned": false}'),
	(5, 5, 5, 0, '{"key": [1], "name": "devices", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "owner", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "reset_token", "type": "text", "captured": true, "generated": false}], "partitioned": false}'),
	(6, 6, 6, 0, '{"key": [1], "name": "drafts", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "body", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "internal_note", "type": "text", "captured": false, "generated": false}], "partitioned": false}'),
	(7, 7, 7, 0, '{"key": [1], "name": "purchases", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "int4"}, "name": "customer_id", "type": "integer", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "state", "type": "public.stage", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "numeric"}, "name": "total", "type": "numeric(8,2)", "captured": true, "generated": false}], "partitioned": false}'),
	(8, 8, 8, 0, '{"key": [1], "name": "sessions", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "text"}, "name": "session_key", "type": "text", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "session_data", "type": "text", "captured": true, "generated": false}], "partitioned": false}'),
	(9, 9, 9, 0, '{"key": [1], "name": "todos", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "owner", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "title", "type": "text", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "bool"}, "name": "done", "type": "boolean", "captured": true, "generated": false}], "partitioned": false}'),
	(10, 10, 10, 0, '{"key": [1], "name": "visits", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "page", "type": "text", "captured": true, "generated": false}], "partitioned": false}'),
	(11, 7, 17, 0, '{"key": [1], "name": "orders", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "int4"}, "name": "customer_id", "type": "integer", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "state", "type": "public.stage", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "numeric"}, "name": "total", "type": "numeric(8,2)", "captured": true, "generated": false}], "partitioned": false}'),
	(12, 7, 18, 0, '{"key": [1], "name": "orders", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "int4"}, "name": "customer_id", "type": "integer", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "status", "type": "public.stage", "captured": true, "generated": false}, {"id": 4, "form": {"kind": "numeric"}, "name": "total", "type": "numeric(8,2)", "captured": true, "generated": false}], "partitioned": false}'),
	(13, 6, 31, 0, '{"key": [1], "name": "drafts", "schema": "public", "capture": "rows", "columns": [{"id": 1, "form": {"kind": "int4"}, "name": "id", "type": "integer", "captured": true, "generated": false}, {"id": 2, "form": {"kind": "text"}, "name": "body", "type": "text", "captured": true, "generated": false}, {"id": 3, "form": {"kind": "text"}, "name": "internal_note", "type": "text", "captured": true, "generated": false}], "partitioned": false}');


--
-- Data for Name: step; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: table_state; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.table_state VALUES
	(1, 1, 'CAPTURING', NULL, 1, '1727d2d2', 16679, 'public', 'customers', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"retention": "P100Y", "excludeColumns": ["card"]}, "definition": {"home": "1727d2d2", "name": "customers", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.1", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "name", "type": "text", "stamp": "727.1", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "email", "type": "text", "stamp": "727.1", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "card", "type": "text", "stamp": "727.1", "filled": false, "number": 4, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16684, "name": "customers_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16679": {"name": "public.customers", "fault": null, "storage": 16679, "triggers": "730,730"}}, "refusal": null, "relation": 16679, "partition": false, "constraints": ["customers_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 4}'),
	(2, 2, 'CAPTURING', NULL, 2, '1727d2d2', 16718, 'public', 'integrations', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"includeColumns": ["client_secret"]}, "definition": {"home": "1727d2d2", "name": "integrations", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.39", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "client_secret", "type": "text", "stamp": "727.39", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "note", "type": "text", "stamp": "727.39", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16723, "name": "integrations_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16718": {"name": "public.integrations", "fault": null, "storage": 16718, "triggers": "732,732"}}, "refusal": null, "relation": 16718, "partition": false, "constraints": ["integrations_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 3}'),
	(3, 3, 'CAPTURING', NULL, 3, '1727d2d2', 16746, 'public', 'readings', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"capture": "keys"}, "definition": {"home": "1727d2d2", "name": "readings", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.67", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "int4"}, "name": "value", "type": "integer", "stamp": "727.67", "filled": false, "number": 2, "typeId": 23, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16749, "name": "readings_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16746": {"name": "public.readings", "fault": null, "storage": 0, "triggers": "734,734"}, "16751": {"name": "public.readings_rest", "fault": null, "storage": 16751, "triggers": "734,734"}}, "refusal": null, "relation": 16746, "partition": false, "constraints": ["readings_pkey"], "partitioned": true}, "reprintedAt": 0, "lastColumnId": 2}'),
	(4, 4, 'CAPTURING', NULL, 4, '1727d2d2', 16704, 'public', 'accounts', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "accounts", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.25", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "login", "type": "text", "stamp": "727.25", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "password_hash", "type": "text", "stamp": "727.25", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "api_key", "type": "text", "stamp": "727.25", "filled": false, "number": 4, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "int4"}, "name": "token_count", "type": "integer", "stamp": "727.25", "filled": false, "number": 5, "typeId": 23, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16709, "name": "accounts_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16704": {"name": "public.accounts", "fault": null, "storage": 16704, "triggers": "736,736"}}, "refusal": null, "relation": 16704, "partition": false, "constraints": ["accounts_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 5}'),
	(5, 5, 'CAPTURING', NULL, 5, '1727d2d2', 16711, 'public', 'devices', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "devices", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.32", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "owner", "type": "text", "stamp": "727.32", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "reset_token", "type": "text", "stamp": "727.32", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16716, "name": "devices_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16711": {"name": "public.devices", "fault": null, "storage": 16711, "triggers": "737,737"}}, "refusal": null, "relation": 16711, "partition": false, "constraints": ["devices_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 3}'),
	(8, 8, 'CAPTURING', NULL, 8, '1727d2d2', 16725, 'public', 'sessions', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "sessions", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "text"}, "name": "session_key", "type": "text", "stamp": "727.46", "filled": false, "number": 1, "typeId": 25, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "session_data", "type": "text", "stamp": "727.46", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16730, "name": "sessions_pkey", "valid": true, "columns": ["session_key"], "primary": true, "identifies": true}], "members": {"16725": {"name": "public.sessions", "fault": null, "storage": 16725, "triggers": "740,740"}}, "refusal": null, "relation": 16725, "partition": false, "constraints": ["sessions_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 2}'),
	(9, 9, 'CAPTURING', NULL, 9, '1727d2d2', 16696, 'public', 'todos', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "todos", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.17", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "owner", "type": "text", "stamp": "727.17", "filled": false, "number": 2, "typeId": 25, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "title", "type": "text", "stamp": "727.17", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "bool"}, "name": "done", "type": "boolean", "stamp": "727.18", "filled": false, "number": 4, "typeId": 16, "notNull": true, "virtual": false, "generated": false, "hasDefault": true}], "indexes": [{"id": 16702, "name": "todos_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16696": {"name": "public.todos", "fault": null, "storage": 16696, "triggers": "741,741"}}, "refusal": null, "relation": 16696, "partition": false, "constraints": ["todos_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 4}'),
	(10, 10, 'UNTRACKED', 'Tracking was stopped.', 10, '1727d2d2', 16732, 'public', 'visits', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "visits", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.53", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "page", "type": "text", "stamp": "727.53", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16737, "name": "visits_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16732": {"name": "public.visits", "fault": null, "storage": 16732, "triggers": "742,742"}}, "refusal": null, "relation": 16732, "partition": false, "constraints": ["visits_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 2}'),
	(7, 12, 'CAPTURING', NULL, 7, '1727d2d2', 16686, 'public', 'orders', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {"excludeColumns": ["internal_note"]}, "definition": {"home": "1727d2d2", "name": "orders", "watch": "729,729,729", "labels": {"16676": "new", "16678": "paid"}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.8", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "int4"}, "name": "customer_id", "type": "integer", "stamp": "727.8", "filled": false, "number": 2, "typeId": 23, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "status", "type": "public.stage", "stamp": "763.0", "filled": false, "number": 3, "typeId": 16674, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "numeric"}, "name": "total", "type": "numeric(8,2)", "stamp": "727.8", "filled": false, "number": 4, "typeId": 1700, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16689, "name": "purchases_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16686": {"name": "public.orders", "fault": null, "storage": 16686, "triggers": "739,739"}}, "refusal": null, "relation": 16686, "partition": false, "constraints": ["purchases_customer_id_fkey", "purchases_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 4}'),
	(6, 13, 'CAPTURING', NULL, 6, '1727d2d2', 16739, 'public', 'drafts', '{"lastCause": null, "interruptions": 0, "lastRestoredAt": null, "lastInterruptedAt": null}', '{"empty": false, "options": {}, "definition": {"home": "1727d2d2", "name": "drafts", "watch": "729,729,729", "labels": {}, "schema": "public", "columns": [{"form": {"kind": "int4"}, "name": "id", "type": "integer", "stamp": "727.60", "filled": false, "number": 1, "typeId": 23, "notNull": true, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "body", "type": "text", "stamp": "727.60", "filled": false, "number": 2, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}, {"form": {"kind": "text"}, "name": "internal_note", "type": "text", "stamp": "727.60", "filled": false, "number": 3, "typeId": 25, "notNull": false, "virtual": false, "generated": false, "hasDefault": false}], "indexes": [{"id": 16744, "name": "drafts_pkey", "valid": true, "columns": ["id"], "primary": true, "identifies": true}], "members": {"16739": {"name": "public.drafts", "fault": null, "storage": 16739, "triggers": "780,780"}}, "refusal": null, "relation": 16739, "partition": false, "constraints": ["drafts_pkey"], "partitioned": false}, "reprintedAt": 0, "lastColumnId": 3}');


--
-- Data for Name: tally; Type: TABLE DATA; Schema: tidemark; Owner: -
--



--
-- Data for Name: tally_progress; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.tally_progress VALUES
	(1, 0);


--
-- Data for Name: time_floor; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.time_floor VALUES
	(1, '1970-01-01 00:00:00+00');


--
-- Data for Name: tracked_schema; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.tracked_schema VALUES
	('public', '{"excludeColumns": ["internal_note"]}');


--
-- Data for Name: tracked_table; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.tracked_table VALUES
	(1, '{"retention": "P100Y", "excludeColumns": ["card"]}', true, false),
	(2, '{"includeColumns": ["client_secret"]}', true, false),
	(3, '{"capture": "keys"}', true, false),
	(4, '{"excludeColumns": ["internal_note"]}', true, true),
	(5, '{"excludeColumns": ["internal_note"]}', true, true),
	(7, '{"excludeColumns": ["internal_note"]}', true, true),
	(8, '{"excludeColumns": ["internal_note"]}', true, true),
	(9, '{"excludeColumns": ["internal_note"]}', true, true),
	(10, '{"excludeColumns": ["internal_note"]}', false, true),
	(6, '{}', true, false);


--
-- Data for Name: watermelon_position; Type: TABLE DATA; Schema: tidemark; Owner: -
--

INSERT INTO tidemark.watermelon_position VALUES
	(1799065394211466, '1 user:ann', 'E9-Xq9whz-G5ywwgAJCh7u3Yh5kDbC84W51phb0YlaHt5XruWh1Glg6rPC4ofO70Gyug8cWIA13iV_Q5gDsPXVB5qx8l9uZukUMH', NULL, '2027-01-04 12:23:14.210868+00');


--
-- Name: admin_event_id_seq; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.admin_event_id_seq', 20, true);


--
-- Name: collection_id_seq; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.collection_id_seq', 1, true);


--
-- Name: intake_order; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.intake_order', 36, true);


--
-- Name: layout_id_seq; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.layout_id_seq', 11, true);


--
-- Name: shape_id_seq; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.shape_id_seq', 13, true);


--
-- Name: tracked_table_id_seq; Type: SEQUENCE SET; Schema: tidemark; Owner: -
--

SELECT pg_catalog.setval('tidemark.tracked_table_id_seq', 10, true);


--
-- Name: accounts accounts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);


--
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


--
-- Name: devices devices_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.devices
    ADD CONSTRAINT devices_pkey PRIMARY KEY (id);


--
-- Name: drafts drafts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.drafts
    ADD CONSTRAINT drafts_pkey PRIMARY KEY (id);


--
-- Name: integrations integrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.integrations
    ADD CONSTRAINT integrations_pkey PRIMARY KEY (id);


--
-- Name: orders purchases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT purchases_pkey PRIMARY KEY (id);


--
-- Name: readings readings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings
    ADD CONSTRAINT readings_pkey PRIMARY KEY (id);


--
-- Name: readings_rest readings_rest_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.readings_rest
    ADD CONSTRAINT readings_rest_pkey PRIMARY KEY (id);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (session_key);


--
-- Name: todos todos_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.todos
    ADD CONSTRAINT todos_pkey PRIMARY KEY (id);


--
-- Name: visits visits_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (id);


--
-- Name: admin_event admin_event_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.admin_event
    ADD CONSTRAINT admin_event_pkey PRIMARY KEY (id);


--
-- Name: api_key api_key_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.api_key
    ADD CONSTRAINT api_key_pkey PRIMARY KEY (id);


--
-- Name: api_key api_key_secret_hash_key; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.api_key
    ADD CONSTRAINT api_key_secret_hash_key UNIQUE (secret_hash);


--
-- Name: boot boot_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.boot
    ADD CONSTRAINT boot_pkey PRIMARY KEY (id);


--
-- Name: chain_lock chain_lock_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.chain_lock
    ADD CONSTRAINT chain_lock_pkey PRIMARY KEY (unused);


--
-- Name: chain chain_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.chain
    ADD CONSTRAINT chain_pkey PRIMARY KEY (link);


--
-- Name: chain_redaction chain_redaction_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.chain_redaction
    ADD CONSTRAINT chain_redaction_pkey PRIMARY KEY (version, "position", field);


--
-- Name: chain_salt chain_salt_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.chain_salt
    ADD CONSTRAINT chain_salt_pkey PRIMARY KEY (version, "position");


--
-- Name: chain_segment chain_segment_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.chain_segment
    ADD CONSTRAINT chain_segment_pkey PRIMARY KEY (table_id, link);


--
-- Name: cleanup_lock cleanup_lock_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.cleanup_lock
    ADD CONSTRAINT cleanup_lock_pkey PRIMARY KEY (id);


--
-- Name: collection collection_name_key; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.collection
    ADD CONSTRAINT collection_name_key UNIQUE (name);


--
-- Name: collection collection_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.collection
    ADD CONSTRAINT collection_pkey PRIMARY KEY (id);


--
-- Name: commit commit_committed_at_key; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.commit
    ADD CONSTRAINT commit_committed_at_key UNIQUE (committed_at);


--
-- Name: commit commit_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.commit
    ADD CONSTRAINT commit_pkey PRIMARY KEY (version);


--
-- Name: flyway_schema_history flyway_schema_history_pk; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);


--
-- Name: generation generation_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.generation
    ADD CONSTRAINT generation_pkey PRIMARY KEY (owner);


--
-- Name: horizon horizon_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.horizon
    ADD CONSTRAINT horizon_pkey PRIMARY KEY (table_id);


--
-- Name: incarnation incarnation_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.incarnation
    ADD CONSTRAINT incarnation_pkey PRIMARY KEY (id);


--
-- Name: layout layout_digest_key; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.layout
    ADD CONSTRAINT layout_digest_key UNIQUE (digest);


--
-- Name: layout layout_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.layout
    ADD CONSTRAINT layout_pkey PRIMARY KEY (id);


--
-- Name: log log_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.log
    ADD CONSTRAINT log_pkey PRIMARY KEY (version, "position");


--
-- Name: push_receipt push_receipt_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.push_receipt
    ADD CONSTRAINT push_receipt_pkey PRIMARY KEY (id);


--
-- Name: round_lock round_lock_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.round_lock
    ADD CONSTRAINT round_lock_pkey PRIMARY KEY (unused);


--
-- Name: settings settings_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (id);


--
-- Name: shape shape_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.shape
    ADD CONSTRAINT shape_pkey PRIMARY KEY (id);


--
-- Name: table_state table_state_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.table_state
    ADD CONSTRAINT table_state_pkey PRIMARY KEY (table_id);


--
-- Name: tally tally_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.tally
    ADD CONSTRAINT tally_pkey PRIMARY KEY (first_version, shape_id, op);


--
-- Name: tally_progress tally_progress_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.tally_progress
    ADD CONSTRAINT tally_progress_pkey PRIMARY KEY (id);


--
-- Name: time_floor time_floor_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.time_floor
    ADD CONSTRAINT time_floor_pkey PRIMARY KEY (id);


--
-- Name: tracked_schema tracked_schema_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.tracked_schema
    ADD CONSTRAINT tracked_schema_pkey PRIMARY KEY (name);


--
-- Name: tracked_table tracked_table_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.tracked_table
    ADD CONSTRAINT tracked_table_pkey PRIMARY KEY (id);


--
-- Name: watermelon_position watermelon_position_pkey; Type: CONSTRAINT; Schema: tidemark; Owner: -
--

ALTER TABLE ONLY tidemark.watermelon_position
    ADD CONSTRAINT watermelon_position_pkey PRIMARY KEY (stamp);


--
-- Name: chain_by_ref; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX chain_by_ref ON tidemark.chain USING btree (kind, ref, link);


--
-- Name: chain_redaction_by_link; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX chain_redaction_by_link ON tidemark.chain_redaction USING btree (link, version, "position", field);


--
-- Name: flyway_schema_history_s_idx; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX flyway_schema_history_s_idx ON tidemark.flyway_schema_history USING btree (success);


--
-- Name: intake_xid; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX intake_xid ON tidemark.intake USING btree (xid);


--
-- Name: log_by_actor; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_by_actor ON tidemark.log USING btree ("left"(actor, 128), version, "position") WHERE (actor IS NOT NULL);
ALTER INDEX tidemark.log_by_actor ALTER COLUMN 1 SET STATISTICS 0;


--
-- Name: log_by_row; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_by_row ON tidemark.log USING btree (row_id, version, "position") WHERE (row_id IS NOT NULL);


--
-- Name: log_by_table; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_by_table ON tidemark.log USING btree (table_id, version, "position");


--
-- Name: log_erased_keys; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_erased_keys ON tidemark.log USING btree (table_id, version) WHERE ((erased IS NOT NULL) AND (row_id IS NULL));


--
-- Name: log_events; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_events ON tidemark.log USING btree (version, "position") WHERE (op = ANY (ARRAY['T'::"char", 'S'::"char", 'R'::"char"]));


--
-- Name: log_key_changes; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX log_key_changes ON tidemark.log USING btree (version, "position") WHERE (previous_key IS NOT NULL);


--
-- Name: push_receipt_rows; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX push_receipt_rows ON tidemark.push_receipt USING gin (row_ids);


--
-- Name: shape_history; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX shape_history ON tidemark.shape USING btree (table_id, version, "position");


--
-- Name: shape_without_images; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX shape_without_images ON tidemark.shape USING btree (id) WHERE ((body ->> 'capture'::text) = 'keys'::text);


--
-- Name: table_state_by_name; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX table_state_by_name ON tidemark.table_state USING btree (schema_name, table_name);


--
-- Name: table_state_by_relation; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX table_state_by_relation ON tidemark.table_state USING btree (relation);


--
-- Name: tally_by_table; Type: INDEX; Schema: tidemark; Owner: -
--

CREATE INDEX tally_by_table ON tidemark.tally USING btree (table_id, last_version);


--
-- Name: readings_rest_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.readings_pkey ATTACH PARTITION public.readings_rest_pkey;


--
-- Name: customers tidemark_1_row_16679; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_1_row_16679 AFTER INSERT OR DELETE OR UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('1');

ALTER TABLE public.customers ENABLE ALWAYS TRIGGER tidemark_1_row_16679;


--
-- Name: customers tidemark_1_truncate_16679; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_1_truncate_16679 AFTER TRUNCATE ON public.customers FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('1');

ALTER TABLE public.customers ENABLE ALWAYS TRIGGER tidemark_1_truncate_16679;


--
-- Name: integrations tidemark_2_row_16718; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_2_row_16718 AFTER INSERT OR DELETE OR UPDATE ON public.integrations FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('2');

ALTER TABLE public.integrations ENABLE ALWAYS TRIGGER tidemark_2_row_16718;


--
-- Name: integrations tidemark_2_truncate_16718; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_2_truncate_16718 AFTER TRUNCATE ON public.integrations FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('2');

ALTER TABLE public.integrations ENABLE ALWAYS TRIGGER tidemark_2_truncate_16718;


--
-- Name: readings tidemark_3_row_16746; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_3_row_16746 AFTER INSERT OR DELETE OR UPDATE ON public.readings FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('3');

ALTER TABLE public.readings ENABLE ALWAYS TRIGGER tidemark_3_row_16746;


--
-- Name: readings tidemark_3_truncate_16746; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_3_truncate_16746 AFTER TRUNCATE ON public.readings FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('3');

ALTER TABLE public.readings ENABLE ALWAYS TRIGGER tidemark_3_truncate_16746;


--
-- Name: readings_rest tidemark_3_truncate_16751; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_3_truncate_16751 AFTER TRUNCATE ON public.readings_rest FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('3');

ALTER TABLE public.readings_rest ENABLE ALWAYS TRIGGER tidemark_3_truncate_16751;


--
-- Name: accounts tidemark_4_row_16704; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_4_row_16704 AFTER INSERT OR DELETE OR UPDATE ON public.accounts FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('4');

ALTER TABLE public.accounts ENABLE ALWAYS TRIGGER tidemark_4_row_16704;


--
-- Name: accounts tidemark_4_truncate_16704; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_4_truncate_16704 AFTER TRUNCATE ON public.accounts FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('4');

ALTER TABLE public.accounts ENABLE ALWAYS TRIGGER tidemark_4_truncate_16704;


--
-- Name: devices tidemark_5_row_16711; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_5_row_16711 AFTER INSERT OR DELETE OR UPDATE ON public.devices FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('5');

ALTER TABLE public.devices ENABLE ALWAYS TRIGGER tidemark_5_row_16711;


--
-- Name: devices tidemark_5_truncate_16711; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_5_truncate_16711 AFTER TRUNCATE ON public.devices FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('5');

ALTER TABLE public.devices ENABLE ALWAYS TRIGGER tidemark_5_truncate_16711;


--
-- Name: drafts tidemark_6_row_16739; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_6_row_16739 AFTER INSERT OR DELETE OR UPDATE ON public.drafts FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('6');

ALTER TABLE public.drafts ENABLE ALWAYS TRIGGER tidemark_6_row_16739;


--
-- Name: drafts tidemark_6_truncate_16739; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_6_truncate_16739 AFTER TRUNCATE ON public.drafts FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('6');

ALTER TABLE public.drafts ENABLE ALWAYS TRIGGER tidemark_6_truncate_16739;


--
-- Name: orders tidemark_7_row_16686; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_7_row_16686 AFTER INSERT OR DELETE OR UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('7');

ALTER TABLE public.orders ENABLE ALWAYS TRIGGER tidemark_7_row_16686;


--
-- Name: orders tidemark_7_truncate_16686; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_7_truncate_16686 AFTER TRUNCATE ON public.orders FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('7');

ALTER TABLE public.orders ENABLE ALWAYS TRIGGER tidemark_7_truncate_16686;


--
-- Name: sessions tidemark_8_row_16725; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_8_row_16725 AFTER INSERT OR DELETE OR UPDATE ON public.sessions FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('8');

ALTER TABLE public.sessions ENABLE ALWAYS TRIGGER tidemark_8_row_16725;


--
-- Name: sessions tidemark_8_truncate_16725; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_8_truncate_16725 AFTER TRUNCATE ON public.sessions FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('8');

ALTER TABLE public.sessions ENABLE ALWAYS TRIGGER tidemark_8_truncate_16725;


--
-- Name: todos tidemark_9_row_16696; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_9_row_16696 AFTER INSERT OR DELETE OR UPDATE ON public.todos FOR EACH ROW EXECUTE FUNCTION tidemark.capture_row('9');

ALTER TABLE public.todos ENABLE ALWAYS TRIGGER tidemark_9_row_16696;


--
-- Name: todos tidemark_9_truncate_16696; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tidemark_9_truncate_16696 AFTER TRUNCATE ON public.todos FOR EACH STATEMENT EXECUTE FUNCTION tidemark.capture_truncate('9');

ALTER TABLE public.todos ENABLE ALWAYS TRIGGER tidemark_9_truncate_16696;


--
-- Name: orders purchases_customer_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT purchases_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id);


--
-- Name: FUNCTION add_event_triggers(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.add_event_triggers() FROM PUBLIC;


--
-- Name: FUNCTION adopt(p_relation oid, p_details jsonb); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.adopt(p_relation oid, p_details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION attach_triggers(p_table_id integer, p_relation oid, p_members oid[]); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.attach_triggers(p_table_id integer, p_relation oid, p_members oid[]) FROM PUBLIC;


--
-- Name: FUNCTION attached_id(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.attached_id(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION capture(p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.capture(p_relation oid, p_old_tid tid, p_new_tid tid, p_source text, p_body text) FROM PUBLIC;


--
-- Name: FUNCTION capture_existing_rows(p_table_id integer, p_relation regclass); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.capture_existing_rows(p_table_id integer, p_relation regclass) FROM PUBLIC;


--
-- Name: FUNCTION capture_truncate(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.capture_truncate() FROM PUBLIC;


--
-- Name: FUNCTION count_statement(p_kind text, p_ended boolean); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.count_statement(p_kind text, p_ended boolean) FROM PUBLIC;


--
-- Name: FUNCTION describe_money(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.describe_money() FROM PUBLIC;


--
-- Name: FUNCTION describe_nested_type(p_type oid, p_depth integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.describe_nested_type(p_type oid, p_depth integer) FROM PUBLIC;


--
-- Name: FUNCTION describe_statement(p_tag text, p_context text, p_ordinal integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.describe_statement(p_tag text, p_context text, p_ordinal integer) FROM PUBLIC;


--
-- Name: FUNCTION describe_table(p_table_id integer, p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.describe_table(p_table_id integer, p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION describe_type(p_type oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.describe_type(p_type oid) FROM PUBLIC;


--
-- Name: FUNCTION detach_triggers(p_table_id integer, p_keep oid[]); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.detach_triggers(p_table_id integer, p_keep oid[]) FROM PUBLIC;


--
-- Name: FUNCTION fingerprints(p_relations oid[]); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.fingerprints(p_relations oid[]) FROM PUBLIC;


--
-- Name: FUNCTION home(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.home() FROM PUBLIC;


--
-- Name: FUNCTION ignores_search_path(p_row anyelement); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.ignores_search_path(p_row anyelement) FROM PUBLIC;


--
-- Name: FUNCTION known_id(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.known_id(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION locate(p_table_id integer, p_home text); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.locate(p_table_id integer, p_home text) FROM PUBLIC;


--
-- Name: FUNCTION members_of(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.members_of(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION missing_right(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.missing_right(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION note(p_table_id integer, p_kind text, p_details jsonb); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.note(p_table_id integer, p_kind text, p_details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION note_commands(p_tag text, p_context text, p_ordinal integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.note_commands(p_tag text, p_context text, p_ordinal integer) FROM PUBLIC;


--
-- Name: FUNCTION note_definition(p_table_id integer, p_relation oid, p_locked boolean, p_details jsonb); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.note_definition(p_table_id integer, p_relation oid, p_locked boolean, p_details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION note_drops(p_tag text, p_context text, p_ordinal integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.note_drops(p_tag text, p_context text, p_ordinal integer) FROM PUBLIC;


--
-- Name: FUNCTION on_ddl(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.on_ddl() FROM PUBLIC;


--
-- Name: FUNCTION own_ddl_mark(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.own_ddl_mark() FROM PUBLIC;


--
-- Name: FUNCTION pinned_images(p_old anyelement, p_new anyelement); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.pinned_images(p_old anyelement, p_new anyelement) FROM PUBLIC;


--
-- Name: FUNCTION refusal(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.refusal(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION relation_of(p_row anyelement); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.relation_of(p_row anyelement) FROM PUBLIC;


--
-- Name: FUNCTION remove_event_triggers(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.remove_event_triggers() FROM PUBLIC;


--
-- Name: FUNCTION run_own_ddl(p_statement text); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.run_own_ddl(p_statement text) FROM PUBLIC;


--
-- Name: FUNCTION signature(p_subject bytea); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.signature(p_subject bytea) FROM PUBLIC;


--
-- Name: FUNCTION source_of(p_row anyelement, p_relation oid, p_table_id integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.source_of(p_row anyelement, p_relation oid, p_table_id integer) FROM PUBLIC;


--
-- Name: FUNCTION split_statements(p_sql text); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.split_statements(p_sql text) FROM PUBLIC;


--
-- Name: FUNCTION start_capture(p_table_id integer, p_relation oid, p_details jsonb); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.start_capture(p_table_id integer, p_relation oid, p_details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION statement_spans(p_sql text, p_tag text); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.statement_spans(p_sql text, p_tag text) FROM PUBLIC;


--
-- Name: FUNCTION table_id_of(p_trigger_arguments bytea); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.table_id_of(p_trigger_arguments bytea) FROM PUBLIC;


--
-- Name: FUNCTION triggers_of(p_table_id integer, p_members oid[]); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.triggers_of(p_table_id integer, p_members oid[]) FROM PUBLIC;


--
-- Name: FUNCTION trimmed(p_change tidemark.captured, p_image_bytes integer); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.trimmed(p_change tidemark.captured, p_image_bytes integer) FROM PUBLIC;


--
-- Name: FUNCTION types_of(p_relation oid); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.types_of(p_relation oid) FROM PUBLIC;


--
-- Name: FUNCTION watch_stamp(); Type: ACL; Schema: tidemark; Owner: -
--

REVOKE ALL ON FUNCTION tidemark.watch_stamp() FROM PUBLIC;


--
-- Name: tidemark_ddl; Type: EVENT TRIGGER; Schema: -; Owner: -
--

CREATE EVENT TRIGGER tidemark_ddl ON ddl_command_end
   EXECUTE FUNCTION tidemark.on_ddl();

ALTER EVENT TRIGGER tidemark_ddl ENABLE ALWAYS;


--
-- Name: tidemark_drop; Type: EVENT TRIGGER; Schema: -; Owner: -
--

CREATE EVENT TRIGGER tidemark_drop ON sql_drop
   EXECUTE FUNCTION tidemark.on_ddl();

ALTER EVENT TRIGGER tidemark_drop ENABLE ALWAYS;


--
-- Name: tidemark_rewrite; Type: EVENT TRIGGER; Schema: -; Owner: -
--

CREATE EVENT TRIGGER tidemark_rewrite ON table_rewrite
   EXECUTE FUNCTION tidemark.on_ddl();

ALTER EVENT TRIGGER tidemark_rewrite ENABLE ALWAYS;


--
-- PostgreSQL database dump complete
--



package dev.tidemark.capture;

import dev.tidemark.db.Identifier;
import dev.tidemark.testing.Fuzz;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Makes up a table, then writes and migrations for it. In its SQL an at sign stands for the schema. */
final class RandomSchema {
    private record Type(String name, List<String> values) {}

    private static final List<Type> TYPES = List.of(
            new Type("int", List.of("0", "-7", "2147483647")),
            new Type("bigint", List.of("1", "9007199254740993")),
            new Type("numeric", List.of("1.50", "-0.001", "123456789012345678901234567890")),
            new Type("text", List.of("''", "'a,\"b\\'", "'(é)'", "E'two\\nlines'", "repeat('long', 5000)")),
            new Type("varchar(20)", List.of("' '", "'NULL'")),
            new Type("bool", List.of("true", "false")),
            new Type("uuid", List.of("md5('a')::uuid", "md5('b')::uuid")),
            new Type("date", List.of("'2024-02-29'", "'infinity'")),
            new Type("jsonb", List.of("'{\"a\": [1, null]}'", "'\"x\"'")),
            new Type("text[]", List.of("'{}'", "array['a b', null, '{\"']")),
            new Type("int4range", List.of("'[1,5)'", "'empty'")),
            new Type("point", List.of("'(1,2)'")),
            new Type("@mood", List.of("enum_first(null::@mood)", "enum_last(null::@mood)")),
            new Type("@mood[]", List.of("enum_range(null::@mood)")),
            new Type("@positive", List.of("1", "2")),
            new Type("@pair", List.of("row(1, 'a\"b')", "row(null, '')")));
    private static final List<String> NAMES = List.of("c", "user", "Mixed Case", "a.b", "ü\"", "new", "select");
    private static final int LEAF_WIDTH = 10;

    private final Random random;
    private final boolean partitioned;
    private final List<String> columns = new ArrayList<>();
    private final List<Type> types = new ArrayList<>();
    private int names;
    private int leaves = 2;

    RandomSchema(Random random) {
        this.random = random;
        partitioned = random.nextInt(3) == 0;
    }

    String creation() {
        var sql = new StringBuilder("""
                create type @mood as enum ('sad', 'ok'); create type @pair as (a int, b text);
                create domain @positive as int check (value > 0);
                create table @t (id %s not null, part text not null default 'p', hits int default 0""".formatted(Fuzz.pick(random, List.of("int", "bigint", "numeric"))));
        for (int left = random.nextInt(5); left > 0; left--) {
            sql.append(", ").append(newColumn());
        }
        sql.append(Fuzz.pick(
                random, List.of(", primary key (id))", ", primary key (part, id))", ", primary key (id))", ")")));
        if (partitioned) {
            sql.append(" partition by range (id); create table @t0 partition of @t for values from (0) to (10);")
                    .append("create table @t1 partition of @t for values from (10) to (20)");
        }
        if (random.nextInt(3) == 0) {
            sql.append("""
                    ; create function @touch() returns trigger language plpgsql as
                      $$ begin update @t set hits = hits + 1 where id in (new.id, new.id + 1); return null; end $$;
                    create trigger a after insert or update on @t for each row when (pg_trigger_depth() = 0)
                      execute function @touch()""");
        }
        return sql.toString();
    }

    /** One transaction. It may fail, and this class does not learn of that, so later ones may fail too. */
    String transaction() {
        var statements = new ArrayList<String>();
        for (int left = random.nextInt(4); left >= 0; left--) {
            statements.add(random.nextInt(5) == 0 ? migration() : write());
            if (random.nextInt(10) == 0) {
                statements.add("savepoint s; " + write() + "; rollback to s");
            }
        }
        return "begin; " + String.join("; ", statements) + "; commit";
    }

    private String write() {
        int id = random.nextInt(2 * LEAF_WIDTH);
        return switch (random.nextInt(12)) {
            case 0, 1, 2, 3, 4 ->
                "insert into @t (id%s) values (%d%s) on conflict do nothing"
                        .formatted(
                                columns.stream().map(column -> ", " + column).collect(Collectors.joining()),
                                id,
                                types.stream().map(type -> ", " + value(type)).collect(Collectors.joining()));
            case 5, 6, 7, 8 -> "update @t set " + assignment() + " where id between " + (id - 5) + " and " + id;
            case 9 ->
                "update @t set id = %d where id = (select min(id) from @t) and not exists (select from @t where id = %1$d)"
                        .formatted(id);
            case 10 -> "delete from @t where id between " + (id - 2) + " and " + id;
            default -> random.nextInt(3) == 0 ? "truncate @t" : "update @t set hits = hits";
        };
    }

    private String migration() {
        int place = columns.isEmpty() ? -1 : random.nextInt(columns.size());
        return switch (place < 0 ? 0 : random.nextInt(partitioned ? 16 : 13)) {
            case 0, 1 -> "alter table @t add " + newColumn();
            case 2 -> "alter table @t add " + newColumn() + " default " + value(types.get(types.size() - 1));
            case 3 -> {
                types.remove(place);
                yield "alter table @t drop " + columns.remove(place);
            }
            case 4 -> "alter table @t rename " + columns.set(place, newName()) + " to " + columns.get(place);
            case 5 -> {
                types.set(place, Fuzz.pick(random, TYPES));
                yield "alter table @t alter %s drop default, alter %1$s type %s using %s"
                        .formatted(columns.get(place), types.get(place).name(), value(types.get(place)));
            }
            case 6 -> "alter table @t alter hits type int using hits + 1";
            case 7 ->
                "do $$ begin execute format('alter type @mood rename value %%L to ''m%d''', enum_first(null::@mood)); end $$"
                        .formatted(names++);
            case 8 ->
                "alter table @t drop constraint if exists t_pkey; alter table @t add constraint t_pkey primary key "
                        + Fuzz.pick(random, List.of("(id)", "(id, part)"));
            case 9 -> "create index on @t (hits)";
            case 10, 11 ->
                "alter table @t alter hits type "
                        + Fuzz.pick(random, List.of("bigint", "int using hits::int", "numeric"));
            case 12 -> partitioned ? "alter table @t alter part type varchar" : "alter table @t alter id type bigint";
            case 13 -> "truncate @t" + random.nextInt(2);
            case 14 ->
                "create table @t%d partition of @t for values from (%d) to (%d); insert into @t (id) values (%2$d)"
                        .formatted(leaves, leaves * LEAF_WIDTH, ++leaves * LEAF_WIDTH);
            default -> """
                    alter table @t detach partition @t1; update @t1 set hits = hits + 100;
                    alter table @t attach partition @t1 for values from (10) to (20)""";
        };
    }

    private String assignment() {
        int place = random.nextInt(columns.size() + 1);
        return place == columns.size() ? "hits = hits + 1" : columns.get(place) + " = " + value(types.get(place));
    }

    private String value(Type type) {
        return random.nextInt(6) == 0 ? "null" : "(" + Fuzz.pick(random, type.values()) + ")::" + type.name();
    }

    private String newColumn() {
        columns.add(newName());
        types.add(Fuzz.pick(random, TYPES));
        return columns.get(columns.size() - 1) + " "
                + types.get(types.size() - 1).name();
    }

    private String newName() {
        String name = names < NAMES.size() ? NAMES.get(names) : Fuzz.pick(random, NAMES) + names;
        names++;
        return Identifier.quote(name);
    }
}

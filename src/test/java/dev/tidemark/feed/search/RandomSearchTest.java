package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.feed.Feed;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Every search equals a filter that PostgreSQL runs over the whole log as it is served, with and without summaries. */
@QuarkusTest
class RandomSearchTest {
    /** A search's parameter, and the same question in SQL of an entry {@code e}. */
    private record Question(String parameter, String value, String sql) {}

    private static final int ROWS = 2300;

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void everySearchEqualsAFilterOfTheWholeLog() {
        Fuzz.run(1, random -> {
            String schema = db.createSchema();
            api.put("/v1/schemas/" + schema, "{}").ok();
            var feed = new Feed(api, "schema", schema);
            writeHistory(schema, random);
            compare(feed, schema, random);

            feed.changes("search", "nowhere at all");
            await().until(() -> db.number("""
                    select count(*) from tidemark.search_summary join tidemark.table_state using (table_id)
                     where schema_name = ?""", schema) >= 4);
            compare(feed, schema, random);

            api.post(
                            "/v1/erasures",
                            Map.of(
                                    "table",
                                    schema + ".t",
                                    "key",
                                    Map.of("id", ROWS + 1),
                                    "columns",
                                    List.of("email", "cost")))
                    .ok();
            compare(feed, schema, random);
            api.delete("/v1/schemas/" + schema, "purge", true).assertStatus(204);
        });
    }

    private void writeHistory(String schema, Random random) {
        var steps = new ArrayList<>(List.of("""
                create table @t (id int primary key, email text, price numeric(9, 2), qty int, due timestamptz, doc jsonb);
                create table @other (id int primary key, email text);
                select setseed(%s);
                insert into @t select i, 'User' || i || '@Éxample.com', i + round(random()::numeric, 2), nullif(i %% 1500, 7),
                                      timestamptz '2027-01-01Z' + i * interval '1 hour', jsonb_build_object('Note', 'say "' || i || '"')
                                 from generate_series(1, %s) i""".formatted(random.nextDouble(), ROWS)));
        String price = "price";
        for (int step = 0; step < 12; step++) {
            int id = 1 + random.nextInt(ROWS);
            steps.add(
                    "select set_config('tidemark.context', '{\"ticket\": %s}', true), set_config('tidemark.actor', 'clerk-%1$s', true);"
                                    .formatted(step)
                            + switch (random.nextInt(4)) {
                                case 0 ->
                                    "update @t set %s = %s, email = upper(email) where id between %s and %3$s + 150"
                                            .formatted(price, random.nextInt(9000), id);
                                case 1 -> "delete from @t where id between %s and %1$s + 40".formatted(id);
                                case 2 -> "insert into @other values (%s, 'user%s@éxample.com')".formatted(step, id);
                                default ->
                                    "update @t set qty = null, due = 'infinity', %s = 'NaN' where id = %s"
                                            .formatted(price, id);
                            });
            if (step == 4) {
                steps.add("alter table @t rename price to cost; insert into @t values (%s, 'gone@example.com', 5)"
                        .formatted(ROWS + 1));
                price = "cost";
            } else if (step == 8) {
                steps.add("alter table @t alter qty type bigint; update @t set qty = qty + 1 where id % 2 = 0");
            }
        }
        steps.forEach(sql -> db.execute(sql.replace("@t", schema + ".t").replace("@other", schema + ".other")));
    }

    private void compare(Feed feed, String schema, Random random) {
        db.execute("drop table if exists public.%1$s; create unlogged table public.%1$s (e jsonb)".formatted(schema));
        db.execute(
                "insert into public." + schema + " select jsonb_array_elements(?::jsonb)",
                feed.changes("limit", 50_000).toString());
        for (int round = 0; round < 25; round++) {
            Question one = question(random);
            Question other = question(random);
            boolean both = random.nextInt(3) == 0 && !one.parameter().equals(other.parameter());
            String order = random.nextBoolean() ? "asc" : "desc";
            Object[] params = {
                one.parameter(),
                one.value(),
                other.parameter(),
                both ? other.value() : null,
                "order",
                order,
                "limit",
                700
            };
            var expected = db.strings("""
                    select (e ->> 'version') || '.' || (e ->> 'position') from public.%1$s where %2$s and %3$s
                     order by (e -> 'version')::bigint %4$s, (e -> 'position')::int %4$s""".formatted(schema, one.sql(), both ? other.sql() : "true", order));

            assertThat(feed.changes(params).stream().map(entry -> entry.get("version") + "." + entry.get("position")))
                    .as(Arrays.toString(params))
                    .containsExactlyElementsOf(expected);
            assertThat(feed.all("/v1/transactions", "cursor", params).stream()
                            .map(found -> found.get("version").asText()))
                    .as(Arrays.toString(params))
                    .containsExactlyElementsOf(expected.stream()
                            .map(place -> place.substring(0, place.indexOf('.')))
                            .distinct()
                            .toList());
        }
    }

    private static Question question(Random random) {
        int n = 1 + random.nextInt(ROWS);
        String due =
                Instant.parse("2027-01-01T00:00:00Z").plusSeconds(3600L * n).toString();
        String cost = "coalesce(r ->> 'cost', r ->> 'price')::numeric";
        return switch (random.nextInt(15)) {
            case 12 ->
                where(
                        "{'email': {'gt': 'User%s', 'lt': 'User%1$s5'}}".formatted(n),
                        "r ->> 'email' collate \"C\" > 'User%s' and r ->> 'email' collate \"C\" < 'User%1$s5'"
                                .formatted(n));
            case 13 ->
                where(
                        "{'id': {'gte': %s, 'lt': %s, 'not': %s}}".formatted(n, n + 3, n + 1),
                        "(r ->> 'id')::int in (%s, %s)".formatted(n, n + 2));
            case 0 -> text("uSER" + n + "@é");
            case 1 -> text("say \"" + n);
            case 2 -> text(List.of("clerk-1", "gone@", n + ".", "ticket").get(random.nextInt(4)));
            case 3 ->
                new Question(
                        "context", "{\"ticket\": " + n % 12 + "}", "e -> 'context' @> '{\"ticket\": " + n % 12 + "}'");
            case 4 ->
                where(
                        "{'cost': {'gte': %s, 'lt': %s}}".formatted(n, n + 30),
                        cost + " >= " + n + " and " + cost + " < " + (n + 30));
            case 5 -> where("{'price': {'gt': %s}}".formatted(ROWS + n), cost + " > " + (ROWS + n));
            case 6 -> where("{'qty': {'equals': [%s, 3]}}".formatted(n), "(r ->> 'qty')::bigint in (3, " + n + ")");
            case 7 ->
                where(
                        "{'due': {'not': {'lt': '%s'}}, 'id': {'lte': %s}}".formatted(due, n + 5),
                        "(r ->> 'due')::timestamptz >= '" + due + "' and (r ->> 'id')::int <= " + (n + 5));
            case 8 -> where("{'qty': {'equals': null}}", "r -> 'qty' = 'null'");
            case 9 ->
                where(
                        "{'cost': {'equals': null}}",
                        "r -> 'cost' = 'null' and not coalesce(e -> 'erased' @> '\"cost\"', false)");
            case 10 ->
                where(
                        "{'anyOf': [{'email': {'equals': 'User%s@Éxample.com'}}, {'id': {'equals': 2}}]}".formatted(n),
                        "(r ->> 'email' = 'User" + n + "@Éxample.com' or r ->> 'id' = '2')");
            default -> where("{'not': {'qty': {'gt': 2}}}", "not (r ->> 'qty')::bigint > 2");
        };
    }

    private static Question where(String json, String ofRow) {
        return new Question(
                "where",
                json.replace('\'', '"'),
                "exists (select from unnest(array[e -> 'before', e -> 'after']) r where " + ofRow + ")");
    }

    /** Folds by hand, since the test database's locale may know no accents. */
    private static Question text(String text) {
        return new Question("search", text, """
                exists (select from jsonb_path_query(
                                      jsonb_build_array(e -> 'actor', e -> 'context', jsonb_path_query_array(e, '$.before.*'),
                                                        jsonb_path_query_array(e, '$.after.*')), 'strict $.**') node,
                                    lateral (select node #>> '{}' where jsonb_typeof(node) not in ('object', 'array')
                                             union all
                                             select jsonb_object_keys(node) where jsonb_typeof(node) = 'object') found (text)
                         where strpos(lower(translate(found.text, 'É', 'é')), '%s') > 0)""".formatted(text.toLowerCase(Locale.ROOT)));
    }
}

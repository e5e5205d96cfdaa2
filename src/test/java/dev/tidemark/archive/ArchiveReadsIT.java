package dev.tidemark.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchiveReadsIT extends DirectoryArchive {
    @Test
    void everyReadOfChangesAnswersByteForByteAsBefore() throws IOException {
        String schema = db.createSchema();
        var orders = db.createTable(schema, COLUMNS);
        var lines = db.createTable(
                schema,
                "id text primary key, order_id int references " + orders.sql() + " on update cascade, doc json");
        var notes = db.createTable(schema, "text text, f float8");
        api.put("/v1/schemas/" + schema, Map.of()).ok();
        tables.write(orders, "insert into % select g, 'v' || g, g from generate_series(1, 12000) g");
        tables.write(orders, """
                set local tidemark.actor = 'ann'; set local tidemark.context = '{"ticket": 518}';
                update % set v = 'Ünï "x"' where id in (7, 11000); delete from % where id = 9""");
        tables.write(lines, "insert into % values ('a', 7, '{\"z\": \"\\u0000\"}'), ('b', 8, null)");
        tables.write(notes, "insert into % values ('x', 'NaN'); truncate %; insert into % values (null, 1e-300)");
        tables.write(
                orders,
                "update % set id = 70000 where id = 7; alter table % rename n to amount; update % set amount = -1 where id = 8");
        var all = new Feed(api, "schema", schema);
        var middle = all.changes("actor", "ann").get(0);
        tables.write(orders, "update % set v = 'late' where id in (8, 70000)");
        long lastArchived = db.number("select max(version) from tidemark.commit");
        var auditor = api.withNewKey(Map.of("role", "auditor", "tables", List.of(lines.toString())));

        Supplier<List<String>> answers = () -> {
            String until =
                    all.page("/v1/token", "version", lastArchived).get("token").asText();
            var bodies = new ArrayList<String>();
            Stream.<List<Object>>of(
                            List.of("limit", 5000),
                            List.of("limit", 5000, "order", "desc"),
                            List.of("since", middle.get("token").asText(), "limit", 2),
                            List.of("from", middle.get("committedAt").asText()),
                            List.of("actor", "ann"),
                            List.of("op", "delete"),
                            List.of("op", "truncate", "op", "update"),
                            List.of("column", "amount"),
                            List.of("search", "ünï"),
                            List.of("search", "v1199", "order", "desc"),
                            List.of("context", "{\"ticket\": 518}"),
                            List.of("dbUser", "nobody"))
                    .forEach(filter -> bodies.add(all.changes(Stream.concat(filter.stream(), Stream.of("until", until))
                                    .toArray())
                            .toString()));
            var ofOrders = new Feed(
                    api,
                    "table",
                    orders,
                    "to",
                    all.page("/v1/token", "version", lastArchived)
                            .get("committedAt")
                            .asText());
            bodies.add(ofOrders.get("/v1/changes", "key", "{\"id\": 8}")
                    .assertStatus(200)
                    .body());
            bodies.add(
                    ofOrders.changes("where", "{\"amount\": {\"gt\": 11990}}").toString());
            bodies.add(
                    ofOrders.changes("key", "{\"id\": 70000}", "related", true).toString());
            bodies.add(tables.export("schema", schema, "until", until));
            bodies.add(all.page("/v1/attribution", "until", until).toString());
            bodies.add(api.withHeader("Accept", "text/csv")
                    .get("/v1/changes", "schema", schema, "until", until)
                    .assertStatus(200)
                    .body());
            bodies.add(new Feed(auditor, "table", lines).changes().toString());
            for (String relation : List.of("before", "atOrBefore", "after", "atOrAfter")) {
                bodies.add(all.page("/v1/token", "at", middle.get("committedAt").asText(), "relation", relation)
                        .get("token")
                        .asText());
            }
            return bodies;
        };
        all.token();
        var before = answers.get();
        assertThat(before)
                .filteredOn("[]"::equals)
                .as("only the filter for nobody")
                .hasSize(1);

        tables.archive(orders, notes);
        assertThat(answers.get())
                .zipSatisfy(before, (now, then) -> assertThat(now).isEqualTo(then));
        tables.archive(lines);
        tables.write(orders, "update % set v = 'in the database' where id = 8");

        assertThat(answers.get())
                .zipSatisfy(before, (now, then) -> assertThat(now).isEqualTo(then));
        assertThat(new Feed(api, "table", orders).changes("key", "{\"id\": 8}", "limit", 1))
                .map(entry -> entry.at("/after/v").asText())
                .containsExactly("v8", "v8", "late", "in the database");
        auditor.get("/v1/changes", "table", orders).assertProblem(403, "forbidden");
        assertThat(api.get("/v1/tables/" + lines).ok().at("/archive/entries").asInt())
                .isEqualTo(3);
        assertThat(api.get("/v1/archive").ok().get("bytes").asLong())
                .isGreaterThan(Files.size(filesOf(orders).get(0)));
        tables.assertIntact(null);
    }

    @Test
    void whatNeedsTheDatabaseSaysSo() {
        var table = tables.create(COLUMNS);
        var feed = new Feed(api, "table", table);
        String start = feed.token();
        String synced = feed.page("/v1/sync").get("next").asText();
        tables.write(table, "insert into % select g, 'old' from generate_series(1, 1500) g");
        var first = feed.page("/v1/changes", "since", start, "limit", 1).at("/items/0");
        String time = first.get("committedAt").asText();
        tables.write(table, "update % set v = 'older' where id = 1");
        feed.page("/v1/activity");
        tables.archive(table);
        String boundary = feed.token();
        tables.write(table, "update % set v = 'new' where id = 2");

        feed.get("/v1/sync", "since", synced).assertProblem(410, "token_expired");
        for (String path : List.of("/v1/net-changes", "/v1/transactions", "/v1/activity")) {
            assertThat(feed.get(path, "since", start)
                            .assertProblem(410, "token_expired")
                            .detail())
                    .contains("archive");
            feed.get(path, "from", time).assertProblem(410, "history_incomplete");
            assertThat(feed.page(path, "from", time, "partial", true)
                            .get("gaps")
                            .findValuesAsText("reason"))
                    .containsExactly("archived");
            assertThat(feed.page(path, "since", boundary).get("gaps")).isEmpty();
        }
        feed.get("/v1/net-changes").assertProblem(410, "history_incomplete");
        assertThat(Feed.summaries(feed.netChanges("partial", true))).containsExactly("update 2");
        assertThat(feed.get("/v1/transactions").items()).hasSize(1);
        assertThat(feed.page("/v1/transactions").get("gaps").findValuesAsText("reason"))
                .contains("archived");
        assertThat(feed.page("/v1/activity").get("total").asInt()).isEqualTo(1);
        api.get("/v1/transactions/" + first.get("version")).assertProblem(410, "history_incomplete");
        api.post("/v1/transactions/" + first.get("version") + "/revert", null).assertProblem(410, "history_incomplete");
        assertThat(feed.get("/v1/rows", "at", time)
                        .assertProblem(410, "history_incomplete")
                        .detail())
                .contains("archive");
        assertThat(feed.page("/v1/rows", "token", boundary, "limit", 2)
                        .at("/items/1/row/v")
                        .asText())
                .isEqualTo("old");
        assertThat(feed.page("/v1/changes", "since", start).get("gaps")).isEmpty();
        assertThat(api.get("/v1/tokens/" + start).ok().get("valid").asBoolean()).isTrue();
    }

    @Test
    void aReadFetchesOnlyTheFilesThatItNeeds() throws IOException {
        var table = tables.create(COLUMNS);
        var feed = new Feed(api, "table", table);
        for (int id = 1; id <= 3; id++) {
            tables.write(table, "set local tidemark.actor = 'user" + id + "'; insert into % values (" + id + ")");
            tables.archive(table);
        }
        tables.write(table, "insert into % values (4), (5)");
        Path second = root.resolve(tables.listedFiles(table).get(1));
        assertThat(feed.changes("op", "insert")).hasSize(5);

        Files.move(second, root.resolve("aside"));
        try {
            assertThat(Feed.summaries(feed.changes("key", "{\"id\": 3}"))).containsExactly("insert 3");
            assertThat(Feed.summaries(feed.changes("actor", "user1"))).containsExactly("insert 1");
            assertThat(Feed.summaries(
                            feed.get("/v1/changes", "order", "desc", "limit", 1).items()))
                    .containsExactly("insert 5");
            feed.get("/v1/changes", "key", "{\"id\": 2}").assertProblem(503, "unavailable");
            assertThat(feed.get("/v1/changes").assertProblem(503, "unavailable").detail())
                    .contains(second.getFileName() + " is missing");
        } finally {
            Files.move(root.resolve("aside"), second);
        }
        assertThat(feed.changes("op", "insert")).hasSize(5);
    }

    @Test
    void largeValuesAndLargeTransactionsLeaveTheDatabase() {
        var table = tables.create(COLUMNS);
        var many = tables.create("id int primary key");
        tables.write(table, "insert into % select 1, string_agg(md5(g::text), ''), 0 from generate_series(1, 3000) g");
        tables.write(table, "do $$ begin for i in 1..40 loop update % set n = i; end loop; end $$");
        tables.write(
                table,
                "insert into % select 2, string_agg(md5(g::text), ''), 0 from generate_series(1, 450000) g; update % set n = 1 where id = 2");
        tables.write(
                table,
                "insert into % select 3, string_agg(encode(sha512(int4send(g)), 'hex'), ''), 0 from generate_series(1, 230000) g");
        tables.write(many, "insert into % select generate_series(1, 135000)");
        String until = new Feed(api, "table", table).token();
        String before = tables.export("table", table, "until", until);

        tables.archive(table, many);

        assertThat(before.length()).isGreaterThan(70_000_000);
        assertThat(tables.export("table", table, "until", until).equals(before)).isTrue();
        tables.assertIntact(null);
        api.post("/v1/erasures", Map.of("table", table.toString(), "key", Map.of("id", 3), "columns", List.of("n")))
                .ok();
        assertThat(db.number("select count(*) from tidemark.log_value where table_id = ?", tables.idOf(table)))
                .isZero();
        assertThat(tables.listedFiles(many)).hasSize(2);
        assertThat(tables.export("table", many, "order", "desc").lines().filter(line -> line.contains("\"insert\"")))
                .hasSize(135_000);
        api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);
        api.delete("/v1/tables/" + many, "purge", true).assertStatus(204);
    }

    @Test
    void theManualsDefinitionsFitTheFiles() throws IOException, SQLException {
        var orders = TableName.parse("orders");
        db.execute("create table orders (id int primary key, status text)");
        api.track(orders);
        db.execute("insert into orders values (7, 'new'), (8, 'new')");
        db.execute("set local tidemark.actor = 'ann'; update orders set status = 'paid' where id = 7");
        tables.archive(orders);
        String manual = Files.readString(Path.of("docs/archive.md"));

        assertThat(duckDb(block(manual, "duckdb").replace("/var/lib/tidemark/archive", root.toString())))
                .map(line -> line.replaceFirst("^\\S+ ", ""))
                .containsExactly("insert null null new", "update ann new paid");
        var columns =
                duckDb("select column_name from (describe from read_parquet('%s/*/*/*.parquet'))".formatted(root));
        for (String engine : List.of("trino", "spark")) {
            var declared = Pattern.compile(
                            "(\\w+) (bigint|int|integer|timestamp|varchar|string|varbinary|binary|date)\\b")
                    .matcher(block(manual, engine));
            assertThat(declared.results().map(column -> column.group(1))).containsExactlyInAnyOrderElementsOf(columns);
        }
    }

    @Test
    void archiveAfterIsSetWhereverRetentionIs() {
        String schema = db.createSchema();
        var table = db.createTable(schema, COLUMNS);
        Supplier<String> effective = () -> api.get("/v1/tables/" + table)
                .ok()
                .path("effectiveArchiveAfter")
                .asText();
        api.put("/v1/schemas/" + schema, Map.of()).ok();

        assertThat(api.put("/v1/retention", Map.of("archiveAfter", " p1y"))
                        .ok()
                        .get("archiveAfter")
                        .asText())
                .isEqualTo("P1Y");
        api.put("/v1/retention", Map.of("autoCleanup", false)).ok();
        assertThat(effective.get()).isEqualTo("P1Y");
        assertThat(api.put("/v1/retention", "{\"archiveAfter\": null}").ok().has("archiveAfter"))
                .isFalse();
        api.put("/v1/schemas/" + schema, Map.of("archiveAfter", "P30D")).ok();
        assertThat(effective.get()).isEqualTo("P30D");
        db.insert(table, 1);
        tables.run();
        assertThat(tables.rowChangesInDatabase(table)).isOne();
        api.track(table, Map.of("archiveAfter", "Never"));
        assertThat(effective.get()).isEmpty();
        assertThat(api.put("/v1/tables/" + table, Map.of("archiveAfter", "30 days"))
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("archiveAfter was \"30 days\"");
    }

    private static String block(String manual, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(manual)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}

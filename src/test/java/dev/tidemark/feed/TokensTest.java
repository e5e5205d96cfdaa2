package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Token;
import dev.tidemark.testing.Fuzz;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TokensTest extends OneTable {
    @Test // G3
    void aTokenCoversEarlierCommitsAndNoOpenTransactionHoldsItBack() {
        try (var slow = db.begin()) {
            slow.insert(table, 1);
            db.insert(table, 2);
            String token = feed.token();
            assertThat(Feed.summaries(feed.changes("since", start, "until", token)))
                    .containsExactly("insert 2");
            slow.commit();
            assertThat(Feed.summaries(feed.changes("since", token))).containsExactly("insert 1");
        }
    }

    @Test
    void anEmptyPageMovesTheTokenOn() {
        api.track(db.createTable("id int primary key"));

        var page = feed.page("/v1/changes", "since", start);

        assertThat(page.get("items")).isEmpty();
        assertThat(page.get("next").asText()).isNotEqualTo(start).isEqualTo(feed.token());
    }

    @Test
    void adjacentTimeRangesTile() {
        IntStream.rangeClosed(1, 3).forEach(id -> db.insert(table, id));
        String second = feed.changes("since", start).get(1).get("committedAt").asText();
        String aNanosecondLater = Instant.parse(second).plusNanos(1).toString();

        assertThat(Feed.summaries(feed.changes("to", second, "limit", 1))).containsExactly("reset", "insert 1");
        assertThat(Feed.summaries(feed.changes("from", second, "limit", 1))).containsExactly("insert 2", "insert 3");
        assertThat(Feed.summaries(feed.changes("from", aNanosecondLater))).containsExactly("insert 3");
        assertThat(feed.changes("from", "-PT2H", "to", "2999-01-01", "limit", 1))
                .hasSize(4);
    }

    @Test // G4
    void anAnsweredTimeRangeNeverChanges() {
        try (var slow = db.begin()) {
            slow.insert(table, 1);
            String now = db.string("select to_json(clock_timestamp()) #>> '{}'");
            assertThat(feed.changes("since", start, "to", now)).isEmpty();
            slow.commit();
            assertThat(feed.changes("since", start, "to", now)).isEmpty();
            assertThat(Feed.summaries(feed.changes("from", now))).containsExactly("insert 1");
        }
    }

    @Test
    void mapsATimeToTheNearestCommit() {
        IntStream.rangeClosed(1, 3).forEach(id -> db.insert(table, id));
        var entries = feed.changes("since", start);
        String time = entries.get(1).get("committedAt").asText();

        Map.of("before", 0, "atOrBefore", 1, "atOrAfter", 1, "after", 2)
                .forEach((relation, index) -> assertThat(feed.page("/v1/token", "at", time, "relation", relation)
                                .get("version"))
                        .as(relation)
                        .isEqualTo(entries.get(index).get("version")));
        assertThat(feed.changes(
                        "since",
                        feed.page("/v1/token", "at", "2001-01-01").get("token").asText()))
                .hasSize(4);
        feed.get("/v1/token", "at", "2999-01-01", "relation", "after").assertProblem(404, "not_found");
    }

    @Test
    void explainsAToken() {
        var now = feed.page("/v1/token");
        var explained = api.get("/v1/tokens/" + now.get("token").asText()).ok();
        var ofSchema = api.get("/v1/tokens/" + new Feed(api, "schema", "PUBLIC").token())
                .ok();

        assertThat(explained.at("/scope/tables/0").asText()).isEqualTo(table.toString());
        assertThat(explained.get("version")).isEqualTo(now.get("version"));
        assertThat(explained.get("committedAt")).isEqualTo(now.get("committedAt"));
        assertThat(explained.get("valid").asBoolean()).isTrue();
        assertThat(ofSchema.at("/scope/schema").asText()).isEqualTo("public");
    }

    @Test // G4
    void refusesATokenOfAnotherHistory() {
        var real = Token.parse("since", start);
        db.insert(table, 1);
        var head = Token.parse("since", feed.token()).mark();
        var foreign = List.of(
                new Token(real.purpose(), real.databaseId() + 1, real.scope(), real.mark(), real.payload()),
                moved(real, real.mark().version(), real.mark().committedMicros() + 1),
                moved(real, head.version(), head.committedMicros() - 1),
                moved(real, head.version() + 1_000_000, head.committedMicros() + 1));

        for (Token token : foreign) {
            for (String path : List.of("/v1/changes", "/v1/net-changes", "/v1/ddl", "/v1/changes/stream")) {
                feed.get(path, "since", token).assertProblem(410, "token_diverged");
            }
            assertThat(api.get("/v1/tokens/" + token).ok().at("/problem/code").asText())
                    .isEqualTo("token_diverged");
        }
    }

    @Test
    void badInputGetsTheProblemThatNamesIt() {
        db.insert(table, 1);
        String later = feed.token();
        for (String path : List.of("/v1/changes", "/v1/net-changes", "/v1/ddl")) {
            feed.get(path, "since", start.substring(1)).assertProblem(400, "invalid_token");
            feed.get(path, "cursor", "'; drop table x; --").assertProblem(400, "invalid_token");
            feed.get(path, "since", new Feed(api).token()).assertProblem(400, "token_scope_mismatch");
            feed.get(path, "since", later, "until", start).assertProblem(400, "invalid_request");
            feed.get(path, "from", "2027-01-02", "to", "2027-01-01").assertProblem(400, "invalid_request");
            feed.get(path, "sinse", start).assertProblem(400, "invalid_request");
            feed.get(path, "limit", 50_001).assertProblem(400, "invalid_request");
            feed.get(path, "schema", "public").assertProblem(400, "invalid_request");
            assertThat(feed.get(path, "from", "2027-01-02T09:30:00")
                            .assertProblem(400, "invalid_request")
                            .detail())
                    .contains("offset");
            api.get(path, "table", "no_such_table").assertProblem(404, "table_not_tracked");
            api.get(path, "table", "t; drop table t").assertProblem(400, "invalid_request");
            api.get(path, "schema", "\"x'; --\"").assertProblem(404, "table_not_tracked");
            api.get(path, "collection", "no-such-collection").assertProblem(404, "not_found");
        }
        for (String key : List.of("7", "{\"v\": 1}", "{\"id\": \"x\"}", "{\"id\": 1, \"v\": 2}", "{")) {
            feed.get("/v1/changes", "key", key).assertProblem(400, "invalid_request");
        }
        api.get("/v1/changes", "key", "{\"id\": 1}").assertProblem(400, "invalid_request");
        feed.get("/v1/changes", "op", "upsert").assertProblem(400, "invalid_request");
        feed.get("/v1/changes", "wait", 5, "order", "desc").assertProblem(400, "invalid_request");
        feed.get("/v1/net-changes", "cursor", start).assertProblem(400, "invalid_token");
    }

    @Test // G4
    void aForgedTokenWithAGoodChecksumIsNeverAServerError() {
        write("insert into % select generate_series(1, 3)");
        var real = Token.parse("since", feed.token());
        Fuzz.run(60, random -> {
            var mark = new Mark(
                    new Position(
                            Fuzz.pick(random, List.of(0L, real.mark().version(), Long.MAX_VALUE)),
                            Fuzz.pick(random, List.of(-1, 0, 1, Position.END - 1, Position.END))),
                    Fuzz.pick(random, List.of(0L, real.mark().committedMicros(), Long.MAX_VALUE)));
            byte[] payload = new byte[random.nextInt(20)];
            random.nextBytes(payload);
            var purpose = Fuzz.pick(
                    random, List.of(Token.Purpose.POSITION, Token.Purpose.DESCENDING, Token.Purpose.NET_CHANGES));
            var forged = new Token(
                    purpose, real.databaseId(), real.scope(), random.nextBoolean() ? mark : real.mark(), payload);
            var token = random.nextBoolean() ? forged : forged.with(purpose, mark, mark);

            assertThat(List.of(
                            feed.get("/v1/changes", "since", token).status(),
                            feed.get("/v1/changes", "cursor", token, "order", "desc")
                                    .status(),
                            feed.get("/v1/net-changes", "cursor", token).status(),
                            api.get("/v1/tokens/" + token).status()))
                    .isSubsetOf(200, 400, 410);
        });
    }

    private static Token moved(Token token, long version, long micros) {
        return new Token(
                token.purpose(),
                token.databaseId(),
                token.scope(),
                new Mark(Position.endOf(version), micros),
                token.payload());
    }
}

package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@QuarkusTest
@Timeout(60)
class LiveTest extends OneTable {
    @Test
    void aLongPollIsAnsweredOnlyByAMatchingCommit() {
        var other = db.createTable("id int primary key");
        api.track(other);
        var poll = api.getAsync("/v1/changes", feed.query("since", start, "op", "update", "wait", 50));

        db.insert(other, 1);
        db.insert(table, 1);
        feed.token();
        write("update % set n = 1");

        assertThat(Feed.summaries(poll.join().items())).containsExactly("update 1");
    }

    @Test
    void aLongPollThatTimesOutGivesAnEmptyPage() {
        assertThat(feed.get("/v1/changes", "since", start, "wait", 1).items()).isEmpty();
        feed.get("/v1/changes", "since", start, "wait", 301).assertProblem(400, "invalid_request");
    }

    @Test // G1
    void aStreamDeliversEachChangeOnceAndResumes() {
        db.insert(table, 1);
        String resumeAt;
        try (var stream = open(api, "since", start)) {
            var lines = stream.iterator();
            assertThat(keysOf(nextEvent(lines))).containsExactly("insert 1");
            write("insert into % values (2), (3)");
            var event = nextEvent(lines);
            assertThat(keysOf(event)).containsExactly("insert 2", "insert 3");
            // Too many for the tail in memory.
            write("insert into % select generate_series(1001, 7000)");
            var bulk = new ArrayList<String>();
            while (bulk.size() < 6000) {
                event = nextEvent(lines);
                bulk.addAll(keysOf(event));
            }
            assertThat(new HashSet<>(bulk)).hasSize(6000);
            resumeAt = event.get("id");
        }
        db.insert(table, 4);

        try (var stream = open(api.withHeader("Last-Event-ID", resumeAt), "since", start)) {
            assertThat(keysOf(nextEvent(stream.iterator()))).containsExactly("insert 4");
        }
    }

    @Test // G7
    void aStreamEndsWithAProblemWhenItsKeyIsRevoked() {
        var key = api.post("/v1/keys", "{\"role\": \"auditor\"}").ok();
        try (var stream = open(api.as(key.get("key").asText()), "since", start)) {
            var lines = stream.iterator();
            assertThat(keysOf(nextEvent(lines))).isEmpty();

            api.delete("/v1/keys/" + key.get("id").asText()).assertStatus(204);
            db.insert(table, 1);

            var last = nextEvent(lines);
            assertThat(last.get("event")).isEqualTo("problem");
            assertThat(last.get("data")).contains("unauthenticated");
            assertThat(lines.hasNext()).isFalse();
        }
    }

    private Stream<String> open(TestApi client, Object... params) {
        var response = client.withHeader("Accept", "text/event-stream")
                .open(BodyHandlers.ofLines(), "/v1/changes/stream", feed.query(params));
        assertThat(response.headers().firstValue("Content-Type")).contains("text/event-stream");
        return response.body();
    }

    private static Map<String, String> nextEvent(Iterator<String> lines) {
        var fields = new HashMap<String, String>();
        for (String line = lines.next(); !line.isEmpty() || fields.isEmpty(); line = lines.next()) {
            if (line.indexOf(": ") > 0) {
                String[] field = line.split(": ", 2);
                fields.put(field[0], field[1]);
            }
        }
        return fields;
    }

    private static List<String> keysOf(Map<String, String> event) {
        return Feed.summaries(
                TestJson.parse(event.get("data")).get("items").valueStream().toList());
    }
}

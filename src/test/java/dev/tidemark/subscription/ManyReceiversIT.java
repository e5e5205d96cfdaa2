package dev.tidemark.subscription;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestJson;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class ManyReceiversIT {
    @Test
    void asManyWebhooksAsAllowedAndLargeRowsFitASmallHeap() {
        var db = TestCluster.shared().createDatabase();
        var wide = db.createTable("id int primary key, v text");
        var arrived = ConcurrentHashMap.<String>newKeySet();
        try (var service = ServiceProcess.start(db);
                var receiver = new Receiver()) {
            var api = service.api();
            api.track(wide);
            receiver.answer = post -> {
                JsonNode page = TestJson.parse(post.body());
                page.get("items")
                        .forEach(item -> arrived.add(page.get("subscription").asText() + item.get("key")));
                receiver.seen.clear();
                receiver.accepted.clear();
                return 204;
            };
            for (int i = 0; i < Subscriptions.MOST; i++) {
                Subscribed.to(api, "{'tables': ['%s'], 'webhook': {'url': '%s'}}", wide, receiver.url());
            }
            api.put("/v1/subscriptions/one-more", "{}").assertProblem(409, "conflict");

            db.execute(
                    "insert into " + wide
                            + " select n, repeat('x', case n when 20 then 3000000 else 10000 end) from generate_series(1, 30) n");

            await().until(() -> arrived.size() == 30 * Subscriptions.MOST);
            assertThat(api.get("/v1/subscriptions").items())
                    .allMatch(status -> status.get("lastError").isNull());
            assertThat(service.output()).doesNotContain("OutOfMemory", "ERROR");
        }
    }
}

package dev.tidemark.sync;

import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestJson;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** An open stream, applied to a client. */
final class Events implements AutoCloseable {
    private final SyncClient client;
    private final Stream<String> body;
    private final Iterator<String> lines;

    Events(TestApi api, SyncClient client, Object... params) {
        this.client = client;
        var response = api.open(BodyHandlers.ofLines(), "/v1/sync/stream", client.query(params));
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        body = response.body();
        lines = body.iterator();
    }

    /** The items up to the next page that has no more. */
    List<String> next() {
        var items = new ArrayList<JsonNode>();
        while (true) {
            String line = lines.next();
            if (line.startsWith("data: ")) {
                items.addAll(client.apply(TestJson.parse(line.substring("data: ".length()))));
                if (!client.hasMore()) {
                    return summary(items);
                }
            }
        }
    }

    @Override
    public void close() {
        body.close();
    }
}

package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ExportTest extends OneTable {
    private static final String NDJSON = "application/x-ndjson";
    private static final String LAST_CHUNK = "0";

    @Test
    void ndjsonHoldsTheWholeRange() throws IOException {
        write("insert into % select generate_series(1, 6000); alter table % add x int");
        var exporter = api.withHeader("Accept", NDJSON);

        for (String path : List.of("/v1/changes", "/v1/net-changes", "/v1/ddl")) {
            var response = exporter.withHeader("Accept-Encoding", "gzip")
                    .open(BodyHandlers.ofInputStream(), path, feed.query("since", start));
            assertThat(response.headers().firstValue("Content-Type")).contains(NDJSON);
            try (var lines = reader(new GZIPInputStream(response.body()))) {
                assertThat(lines.lines().map(TestJson::parse).toList())
                        .isNotEmpty()
                        .isEqualTo(feed.all(path, "cursor", "since", start));
            }
        }
        exporter.get("/v1/changes", "since", "x").assertProblem(400, "invalid_token");
        exporter.get("/v1/changes", "limit", 5).assertProblem(400, "invalid_request");
    }

    @Test
    void csvKeepsTextAsText() throws IOException {
        write("select set_config('tidemark.actor', '=1+1', true); insert into % values (1, E'a,\"b\"\\né')");

        String csv = api.withHeader("Accept", "text/csv")
                .get("/v1/changes", feed.query("since", start))
                .assertStatus(200)
                .body();

        assertThat(csv).startsWith("\uFEFFversion,");
        var rows = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(csv.substring(1)))
                .getRecords();
        assertThat(rows).hasSize(1);
        assertThat(rows.get(0).get("actor")).isEqualTo("'=1+1");
        assertThat(rows.get(0).get("position")).isEqualTo("0");
        assertThat(TestJson.parse(rows.get(0).get("after")).get("v").asText()).isEqualTo("a,\"b\"\né");
    }

    @Test // G4
    void anExportThatLosesItsRangeBreaksVisibly() throws IOException {
        write("insert into % select i, repeat('x', 1000000) from generate_series(1, 40) i");
        try (var socket = api.withHeader("Accept", NDJSON).openStalled("/v1/changes", feed.query())) {
            api.delete("/v1/tables/" + table, "purge", true).assertStatus(204);

            var lines = reader(socket.getInputStream())
                    .lines()
                    .map(line -> line.substring(0, Math.min(line.length(), 500)))
                    .filter(line -> !line.isEmpty())
                    .toList();
            assertThat(lines).contains("transfer-encoding: chunked").doesNotContain(LAST_CHUNK);
            assertThat(lines).filteredOn(line -> line.startsWith("{\"token\"")).hasSizeBetween(1, 40);
            assertThat(lines).last().asString().contains("token_expired");
        }
    }

    private static BufferedReader reader(InputStream bytes) {
        return new BufferedReader(new InputStreamReader(bytes, StandardCharsets.UTF_8));
    }
}

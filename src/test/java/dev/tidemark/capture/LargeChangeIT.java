package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large rows and large transactions in a heap of 256 MB. {@code -Dlarge.rows=10000000} is the long form. */
class LargeChangeIT {
    private static final int ROWS = Integer.getInteger("large.rows", 120_000);

    private static TestDatabase db;
    private static ServiceProcess service;

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void pagesThroughUpdatesOfRowsThatHoldTwentyMegabytes() {
        var t = db.createTable("id int primary key, flag bool, document text");
        db.execute("insert into " + t
                + " select id, false, repeat(md5(id::text), 20 * 32768) from generate_series(1, 4) id");
        var reader = service.api().track(t).readerFromNow();
        db.execute("update " + t + " set flag = true");

        assertThat(reader.poll()).hasSize(4).allSatisfy(entry -> {
            assertThat(entry.get("changed")).hasToString("[\"flag\"]");
            assertThat(entry.at("/before/document").asText().length()).isEqualTo(20 << 20);
        });
    }

    @Test // G1
    void sealsChainsAndServesARewriteOfTheLargestRow() {
        var t = db.createTable("id int primary key, document text");
        db.execute("insert into " + t + " values (1, repeat('x', 32000000))");
        var reader = service.api().track(t).readerFromNow();
        db.execute("update " + t + " set document = repeat('y', 32000000)");

        service.api().get("/v1/integrity/digest").ok();
        assertThat(reader.pollOps()).containsExactly("update");
    }

    @Test // G4
    void resetsForARowThatNoHeapCouldHoldAndGoesOn() {
        var t = db.createTable("id int primary key, document text");
        var reader = service.api().track(t).readerFromNow();
        db.execute("insert into " + t + " values (1, repeat('x', 100000000)), (2, 'small')");
        assertThat(Mirror.ops(reader.poll())).containsExactly("row_unreadable", "insert");
    }

    @ParameterizedTest // G4: too large as text, though not for two images; too large only as JSON.
    @ValueSource(strings = {"repeat('x', 60000000)", "repeat(chr(1), 30000000)"})
    void resetsForAnUpdateThatMakesASmallRowTooLarge(String document) {
        var t = db.createTable("id int primary key, document text");
        db.insert(t, 1, "small");
        var reader = service.api().track(t).readerFromNow();
        db.execute("update " + t + " set document = " + document + "; insert into " + t + " values (2)");
        assertThat(Mirror.ops(reader.poll())).containsExactly("row_unreadable", "insert");
    }

    @Test // G1
    void sealsOneHugeStatement() {
        var t = db.createTable("id int primary key, n int");
        db.execute("insert into " + t + " select generate_series(1, " + ROWS + "), 0");
        String token = service.api().track(t).readerFromNow().token();
        db.execute("update " + t + " set n = 1");
        await().atMost(Duration.ofMinutes(10))
                .until(() -> db.number("select count(*) from (select from tidemark.intake limit 1) one") == 0);

        long entries = 0;
        JsonNode page;
        do {
            page = service.api()
                    .get("/v1/changes", "table", t, "since", token, "limit", 50_000)
                    .ok();
            entries += page.get("items").size();
            token = page.get("next").asText();
        } while (page.get("hasMore").asBoolean());
        assertThat(entries).isEqualTo(ROWS);
    }
}

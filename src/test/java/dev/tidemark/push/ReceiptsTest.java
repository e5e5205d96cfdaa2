package dev.tidemark.push;

import static dev.tidemark.push.Device.OWN_ROWS;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.transaction;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.push.receipt.ReceiptCleanup;
import dev.tidemark.push.receipt.ReceiptStore;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ReceiptsTest {
    private static final String DELETE_BY_REF = "{'table': '@T', 'op': 'delete', 'ref': 'r', 'force': true}";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Inject
    ReceiptCleanup cleanup;

    private final String secret = TestDatabase.uniqueName("secret");
    private final String create =
            transaction("t1", Device.with("'ref': 'r'", insert("'owner': 'ann', 'title': '" + secret + "'")));
    private TableName table;
    private Device ann;

    @BeforeEach
    void createTable() {
        table = db.createTable("id serial primary key, owner text, title text");
        ann = Device.of(api, table, OWN_ROWS);
    }

    @Test
    void aDeviceLearnsWhichOfItsOwnTransactionsApplied() {
        var pushed = ann.send(create).ok();
        var ask = "{'clientId': '%s', 'ids': ['t0', 't1']}";

        var own = ann.api()
                .post("/v1/push/receipts", ann.json(ask.formatted(ann.clientId())))
                .ok();
        var otherClient = ann.api()
                .post("/v1/push/receipts", ann.json(ask.formatted("other")))
                .ok();
        var otherUser = api.post("/v1/push/receipts", ann.json(ask.formatted(ann.clientId())))
                .ok();

        assertThat(own.get("applied").toString()).isEqualTo("[\"t1\"]");
        assertThat(Base64.getDecoder().decode(own.get("keepKey").asText())).hasSize(32);
        assertThat(own.get("keepKey")).isEqualTo(pushed.get("keepKey"));
        assertThat(List.of(otherClient, otherUser)).allSatisfy(answer -> {
            assertThat(answer.get("applied")).isEmpty();
            assertThat(answer.get("keepKey")).isNotEqualTo(own.get("keepKey"));
        });
        ann.api().post("/v1/push/receipts", ann.json("{'clientId': 'a'}")).assertProblem(400, "invalid_request");
    }

    @Test // G8
    void anErasureTakesTheValuesAndLeavesTheIdUsed() {
        ann.push(create);
        db.execute("update " + table.sql() + " set title = null");
        assertThat(receiptsWithSecret()).isOne();

        api.post("/v1/erasures", ann.json("{'table': '@T', 'key': {'id': 1}, 'columns': ['title']}"))
                .ok();

        assertThat(receiptsWithSecret()).isZero();
        assertThat(ann.statuses(create)).containsExactly("applied");
        assertThat(rows()).isOne();
        ann.expect("skipped", DELETE_BY_REF);
    }

    @Test
    void aRefLastsAsLongAsItsReceipt() {
        ann.push(create);
        cleanup.sweep();
        ann.expect("applied", DELETE_BY_REF);

        db.execute(
                "update tidemark.push_ref set applied_at = '1960-01-01' where new_row::jsonb ->> 'tableId' = "
                        + "(select table_ids[1]::text from tidemark.push_receipt where strpos(result, ?) > 0)",
                secret);
        cleanup.sweep();
        ann.expect("skipped", DELETE_BY_REF);
    }

    @Test
    void keepsNoValuesOfATableThatCapturesOnlyKeys() {
        ann.saveRules(api, "{'table': '@T', 'where': 'all', 'write': ['insert']}");
        api.track(table, "{\"capture\": \"keys\"}");
        ann.push(create);

        assertThat(receiptsWithSecret()).isZero();
        assertThat(ann.push(create).get(0).at("/rows/0/row/title").asText()).isEqualTo(secret);
    }

    @Test
    void valuesGoWhenTheirHistoryIsPurged() {
        ann.push(create);
        cleanup.sweep();
        assertThat(receiptsWithSecret()).isOne();

        api.delete("/v1/collections/" + ann.collection()).assertStatus(204);
        api.delete("/v1/tables/" + table, "purge", true);
        cleanup.sweep();

        assertThat(receiptsWithSecret()).isZero();
    }

    @Test // G8
    void anIdOutlastsTheLongestRetention() {
        api.track(table, "{\"retention\": \"P2Y\"}");
        ann.push(create);
        db.execute(
                "update tidemark.push_receipt set applied_at = now() - interval '700 days' where strpos(result, ?) > 0",
                secret);

        cleanup.sweep();

        assertThat(ann.statuses(create)).containsExactly("applied");
        assertThat(rows()).isOne();
    }

    @Test
    void theSweepDeletesOnlyReceiptsOlderThanItsCutoff() {
        ann.push(create);
        var cutoff = Instant.parse("2001-01-01T00:00:00Z");
        db.call(connection -> ReceiptStore.sweep(connection, new UUID(0, 0), cutoff));
        assertThat(receiptsWithSecret()).isOne();

        db.execute("update tidemark.push_receipt set applied_at = '2000-01-01' where strpos(result, ?) > 0", secret);
        sweepAll(cutoff);

        assertThat(receiptsWithSecret()).isZero();
    }

    @Test
    void aReceiptLastsFromItsLatestAnswer() {
        ann.push(create);
        db.execute("update tidemark.push_receipt set applied_at = '2000-01-01' where strpos(result, ?) > 0", secret);
        ann.push(create);

        sweepAll(Instant.parse("2001-01-01T00:00:00Z"));

        assertThat(receiptsWithSecret()).isOne();
    }

    private void sweepAll(Instant cutoff) {
        var last = Optional.of(new UUID(0, 0));
        while (last.isPresent()) {
            var after = last.get();
            last = db.call(connection -> ReceiptStore.sweep(connection, after, cutoff));
        }
    }

    private long receiptsWithSecret() {
        return db.number("select count(*) from tidemark.push_receipt where strpos(result, ?) > 0", secret);
    }

    private long rows() {
        return db.number("select count(*) from " + table.sql());
    }
}

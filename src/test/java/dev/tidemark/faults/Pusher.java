package dev.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A device's uploads. Each adds a ledger row whose key the database draws, so one that is applied twice leaves two
 * rows, and adds one to the device's account, which every client pulls. Not thread-safe.
 */
final class Pusher {
    static final String COLLECTION = """
            {"tables": [{"table": "ledger", "where": "all", "write": ["insert"]},
                        {"table": "account", "where": "all", "write": ["update"]}]}""";

    private final int account;
    private final String clientId;
    private final Set<String> accepted = new HashSet<>();
    private int number;

    Pusher(TestDatabase db, int account) {
        this.account = account;
        clientId = "device-" + account;
        db.execute("insert into account values (?, 0)", account);
    }

    /** Sends the same transaction until {@link #accept} has seen it applied. */
    TestResponse send(TestApi replica) {
        var insert = Map.of("table", "ledger", "op", "insert", "values", Map.of("note", pending()));
        var add = Map.of("table", "account", "op", "update", "key", Map.of("id", account), "add", Map.of("balance", 1));
        var transaction = Map.of("id", pending(), "mutations", List.of(insert, add));
        return replica.asUser(clientId)
                .post(
                        "/v1/push",
                        Map.of("collection", "uploads", "clientId", clientId, "transactions", List.of(transaction)));
    }

    /** Returns whether the transaction is applied. Any other status than that or {@code retry} fails the suite. */
    boolean accept(TestResponse answer) {
        String status = answer.ok().at("/results/0/status").asText();
        assertThat(status).as(answer.body()).isIn("applied", "retry");
        if (status.equals("retry")) {
            return false;
        }
        accepted.add(pending());
        number++;
        return true;
    }

    /** G8. Call it with no transaction pending. */
    void assertEachAppliedOnce(TestDatabase db, boolean commitsWereLost) {
        var stored = db.strings("select note from ledger where note like ?", clientId + " %");
        if (commitsWereLost) {
            accepted.retainAll(Set.copyOf(stored));
        }
        assertThat(stored).isNotEmpty().containsExactlyInAnyOrderElementsOf(accepted);
        assertThat(db.number("select balance from account where id = ?", account))
                .isEqualTo(stored.size());
    }

    private String pending() {
        return clientId + " " + number;
    }
}

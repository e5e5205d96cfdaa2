package dev.tidemark.push;

import static dev.tidemark.push.Device.addTrigger;
import static dev.tidemark.push.Device.awaitBlocked;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.update;
import static dev.tidemark.push.Device.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G8 under races, and when a commit fails or its answer is lost. */
@QuarkusTest
class PushCommitTest extends PushFixture {
    @Test // G8
    void appliesConcurrentDuplicatesOnce() {
        db.insert(todos, 1, "ann", "a");
        var work = transaction("t1", update(1, "'title': 'b'", "'title': 'a'"), insert("'owner': 'ann'"));
        try (var blocker = db.begin()) {
            blocker.execute("update " + todos.sql() + " set done = true");
            var one = inBackground(work);
            var other = inBackground(work);
            awaitBlocked(db, 2);
            blocker.commit();

            assertThat(one.join()).isEqualTo(other.join());
            assertThat(one.join().path("status").asText()).isEqualTo("applied");
        }
        assertThat(column("title")).containsExactly("b", null);
    }

    @Test // G8
    void takesTheWinnersAnswerForEachTransactionThatLostARace() {
        var gate = db.createTable("id int");
        db.insert(gate, 1);
        trigger(
                "before insert",
                "if new.title = 't0' then perform from " + gate.sql() + " for share; end if; return new;");
        var work = IntStream.range(0, 30)
                .mapToObj(i -> transaction("t" + i, insert("'owner': 'ann', 'title': 't" + i + "'")))
                .toArray(String[]::new);
        try (var blocker = db.begin()) {
            blocker.execute("update " + gate.sql() + " set id = 2");
            var one = allInBackground(work);
            var other = allInBackground(work);
            awaitBlocked(db, 2);
            blocker.commit();

            assertThat(one.join()).isEqualTo(other.join());
            assertThat(one.join())
                    .extracting(result -> result.at("/rows/0/key/id").asText())
                    .hasSize(30)
                    .isEqualTo(column("id"));
        }
    }

    @Test // G8
    void blamesAFailedCommitOnItsOwnTransaction() {
        atTheCommitOfBadTitles("raise 'No';");
        var bad = insert("'owner': 'ann', 'title': 'bad'");
        var good = insert("'owner': 'ann', 'title': 'good'");

        assertThat(ann.statuses(
                        transaction("t1", good),
                        transaction("t2", bad),
                        transaction("t3", good),
                        transaction("t4", bad),
                        with("'dependsOn': ['t4']", transaction("t5", good)),
                        transaction("t6", bad),
                        transaction("t7", insert("'owner': 'bob'")),
                        transaction("t8", bad)))
                .containsExactly(
                        "applied", "rejected", "applied", "rejected", "skipped", "rejected", "rejected", "rejected");
        assertThat(column("title")).containsExactly("good", "good");
    }

    @ParameterizedTest // G8
    @ValueSource(strings = {"raise serialization_failure;", "raise deadlock_detected;"})
    void asksForARetryFromACommitThatFailsInPassing(String failure) {
        var late = atTheCommitOfBadTitles(failure);
        var work = new String[] {
            transaction("t1", insert("'owner': 'ann', 'title': 'first'")),
            transaction("t2", insert("'owner': 'ann', 'title': 'bad'")),
            with("'dependsOn': ['t2']", transaction("t3", insert("'owner': 'ann', 'title': 'last'")))
        };

        assertThat(ann.statuses(work)).containsExactly("applied", "retry", "retry");
        assertThat(column("title")).containsExactly("first");

        db.execute("drop trigger app on " + late.sql());
        assertThat(ann.statuses(work)).containsOnly("applied");
        assertThat(column("title")).containsExactly("first", "bad", "last");
    }

    @Test // G8
    void appliesOnceWhenTheConnectionIsLostJustAfterACommit() {
        trigger(
                "before insert",
                "if new.title = 'cut' then perform pg_terminate_backend(pg_backend_pid()); perform pg_sleep(10);"
                        + " end if; return new;");
        var work = new String[] {
            transaction("t1", insert("'owner': 'ann', 'title': 'first'")),
            transaction("t2", insert("'owner': 'ann', 'title': 'cut'"))
        };

        ann.send(work).assertProblem(503, "unavailable");
        assertThat(column("title")).containsExactly("first");

        db.execute("drop trigger app on " + todos.sql());
        assertThat(ann.statuses(work)).containsOnly("applied");
        assertThat(column("title")).containsExactly("first", "cut");
    }

    @Test // G8
    void commitsEachTransactionByItselfWhateverFollowsIt() {
        var reader = api.readerFromNow("table", todos);
        var good = insert("'owner': 'ann'");

        assertThat(ann.statuses(
                        transaction("t1", good),
                        transaction("by the rule", insert("'owner': 'bob'")),
                        transaction("t2", good),
                        transaction("by its form", insert("'colour': 1")),
                        transaction("t3", good),
                        transaction("by the database", insert("'owner': 'ann', 'id': 100")),
                        transaction("t4", good),
                        transaction("empty"),
                        transaction("t5", good),
                        transaction("t6", good)))
                .containsExactly(
                        "applied",
                        "rejected",
                        "applied",
                        "rejected",
                        "applied",
                        "conflict",
                        "applied",
                        "applied",
                        "applied",
                        "applied");
        assertThat(reader.poll())
                .allMatch(entry -> entry.path("actor").asText().equals("ann"))
                .extracting(entry -> entry.path("version").asLong())
                .hasSize(6)
                .doesNotHaveDuplicates();
    }

    @Test // G8
    void seesAChangeThatCommitsWhileItWaitsForTheRow() {
        db.insert(todos, 1, "ann", "a");
        try (var other = db.begin()) {
            other.execute("update " + todos.sql() + " set title = 'theirs'");
            var pushed = inBackground(transaction("t1", update(1, "'title': 'mine'", "'title': 'a'")));
            awaitBlocked(db, 1);
            other.commit();

            assertThat(pushed.join().path("conflict"))
                    .isEqualTo(TestJson.parse(ann.json("{'mutation': 0, 'type': 'changed', 'columns': ['title']}")));
            assertThat(pushed.join().at("/rows/0/row/title").asText()).isEqualTo("theirs");
        }
        assertThat(column("title")).containsExactly("theirs");
    }

    private CompletableFuture<JsonNode> inBackground(String transaction) {
        return allInBackground(transaction).thenApply(results -> results.get(0));
    }

    private CompletableFuture<List<JsonNode>> allInBackground(String... transactions) {
        return CompletableFuture.supplyAsync(() -> ann.push(transactions), task -> new Thread(task).start());
    }

    /** Deferring again from inside a deferred trigger leaves a second one, on the table returned, for the commit. */
    private TableName atTheCommitOfBadTitles(String body) {
        String deferred = "constraint trigger app after insert on %s deferrable initially deferred";
        var late = db.createTable("id int");
        addTrigger(db, late, deferred, body);
        addTrigger(
                db,
                todos,
                deferred,
                "if new.title = 'bad' then set constraints all deferred; insert into " + late.sql()
                        + " values (1); end if; return null;");
        return late;
    }
}

package dev.tidemark.audit;

import static dev.tidemark.audit.Shop.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two replicas under a role that is no superuser, on a partitioned table, with a strict default isolation level. */
class AuditOnReplicasIT {
    private static TestDatabase root;
    private static List<ServiceProcess> replicas;
    private static TestDatabase db;
    private static Shop one;
    private static Shop other;

    @BeforeAll
    static void start() {
        root = TestCluster.shared().createDatabase();
        String owner = root.createRole();
        String service = root.createRole();
        root.execute("""
                create schema tidemark authorization %1$s; grant %2$s to %1$s; create schema shop authorization %2$s;
                alter database %3$s set default_transaction_isolation = 'serializable'""".formatted(service, owner, root.name()));
        db = root.as(owner);
        replicas = List.of(
                ServiceProcess.launch(root.as(service), Map.of()), ServiceProcess.launch(root.as(service), Map.of()));
        one = new Shop(db, replicas.get(0).awaitListening().api());
        other = new Shop(db, replicas.get(1).awaitListening().api());
    }

    @AfterAll
    static void stop() {
        replicas.forEach(ServiceProcess::close);
        root.close();
    }

    @Test
    void eachSeesWhatTheOtherRevertedOrErasedAndBothExtendOneChain() {
        var table = new TableName("shop", "people");
        db.execute("""
                create table shop.people (id int primary key, email text) partition by range (id);
                create table shop.low partition of shop.people for values from (0) to (10);
                create table shop.high partition of shop.people default;
                insert into shop.people values (1, 'untouched'), (20, 'untouched')""");
        one.api().track(table);
        var since = other.token(table);
        var poll = other.api().getAsync("/v1/changes", "table", table, "since", since, "wait", 30);
        long created = one.commit("insert into %s values (2, 'private')", table);
        assertThat(poll.join().body()).contains("private");
        var rows = one.stored(table);
        var digest = one.api().get("/v1/integrity/digest").ok();

        long moved = one.commit("update %1$s set id = 30 where id = 2; delete from %1$s where id = 20", table);
        assertThat(other.all("/v1/rows", "table", table, "version", created))
                .map(item -> item.get("row"))
                .isEqualTo(rows);
        other.api().post("/v1/transactions/" + moved + "/revert", null).ok();
        assertThat(one.stored(table)).isEqualTo(rows);

        try (var open = db.begin()) {
            open.execute("update shop.low set email = null where id = 2");
            one.erase(table, 2, "\"columns\": [\"email\"]").assertProblem(503, "unavailable");
            open.commit();
        }
        var doubtful = one.erase(table, 2, "\"columns\": [\"email\"]");
        doubtful.assertProblem(409, "conflict");
        assertThat(doubtful.body()).contains("30} in another partition");
        one.erase(table, 30, "\"columns\": [\"email\"]").ok();
        assertThat(other.api().get("/v1/changes", "table", table).body()).doesNotContain("private");
        assertThat(other.api()
                        .get("/v1/changes", "table", table, "since", since, "limit", 1, "wait", 30)
                        .items())
                .map(entry -> entry.get("after"))
                .containsExactly(json("{'id':2,'email':null}"));

        db.execute("insert into shop.people select generate_series(100, 10000)");
        var digests = IntStream.range(0, 4)
                .mapToObj(turn -> (turn % 2 == 0 ? one : other).api().getAsync("/v1/integrity/digest"))
                .toList();
        assertThat(digests.stream().map(answer -> answer.join().ok()).distinct())
                .hasSize(1);
        var verdict = other.api().post("/v1/integrity/verify", digest).ok();
        assertThat(verdict.get("intact").asBoolean()).as(verdict.toString()).isTrue();
        assertThat(verdict.get("erasures")).hasSize(2);
    }
}

package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestTokens;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@QuarkusTest
@Timeout(60)
class LiveTest extends WorkspaceFixture {
    @Inject
    MeterRegistry metrics;

    @BeforeEach
    void insertRows() {
        app.run("insert into $.todos values (1, 'ann'); insert into $.docs values (10, 1), (20, 2)");
    }

    @Test
    void aLongPollAnswersWithTheFirstChangeThatTheUserMaySee() {
        var ann = app.synced("ann");
        var answer = api.asUser("ann").getAsync("/v1/sync", ann.query("wait", 50));

        app.run("insert into $.todos values (2, 'bob')");
        app.run("insert into $.todos values (3, 'ann')");

        assertThat(summary(answer.join().items())).containsExactly("upsert 3");
    }

    @Test
    void aLongPollThatRunsOutGivesATokenThatMissesNothing() {
        var ann = app.synced("ann");
        var answer = api.asUser("ann").getAsync("/v1/sync", ann.query("wait", 1));
        app.run("insert into $.todos values (2, 'bob')");

        assertThat(ann.apply(answer.join().ok())).isEmpty();
        app.run("insert into $.members values ('ann', 1)");

        assertThat(summary(ann.sync())).containsExactly("upsert 10");
    }

    @Test
    void aLongPollDoesNotHoldBackTheEndOfALoad() {
        var nobody = app.client("nobody");

        assertThat(nobody.page("wait", 300)).isEmpty();

        assertThat(nobody.hasMore()).isFalse();
    }

    @Test
    void aStreamFollowsRowsMembershipsMigrationsAndRules() {
        try (var stream = new Events(api.asUser("ann"), app.client("ann"))) {
            assertThat(stream.next()).containsExactly("upsert 1");
            app.run("insert into $.members values ('ann', 1)");
            assertThat(stream.next()).containsExactly("upsert 10");
            app.run("update $.docs set title = 'x'");
            assertThat(stream.next()).containsExactly("upsert 10");
            app.run("update $.todos set owner = 'bob'");
            assertThat(stream.next()).containsExactly("delete 1");
            app.run("alter table $.docs rename title to heading");
            assertThat(stream.next()).containsExactly("clear " + app.docs, "upsert 10");
            app.define(rule("docs", IN_PROJECT));
            assertThat(stream.next()).containsExactly("clear " + app.todos);
            app.run("delete from $.members");
            assertThat(stream.next()).containsExactly("delete 10");
        }
    }

    @Test
    void aStreamFindsItsRowInATransactionTooLargeForMemory() {
        try (var stream = new Events(api.asUser("ann"), app.synced("ann"))) {
            assertThat(stream.next()).isEmpty();

            app.run("insert into $.todos select n, case n when 5900 then 'ann' end from generate_series(2, 6000) n");

            assertThat(stream.next()).containsExactly("upsert 5900");
        }
    }

    @Test
    void aBulkWriteReachesThoseWhoseRowsItMovesAndTheOthersMissNothingAfterIt() {
        try (var ann = new Events(api.asUser("ann"), app.synced("ann"));
                var bob = new Events(api.asUser("bob"), app.synced("bob"));
                var cy = new Events(api.asUser("cy"), app.synced("cy"))) {
            Stream.of(ann, bob, cy).forEach(Events::next);

            app.run("""
                    insert into $.todos select n, 'user ' || n from generate_series(100, 12000) n;
                    update $.todos set owner = 'bob' where id = 1""");
            assertThat(ann.next()).containsExactly("delete 1");
            assertThat(bob.next()).containsExactly("upsert 1");

            app.run("insert into $.todos values (2, 'cy')");
            assertThat(cy.next()).containsExactly("upsert 2");
        }
    }

    @Test
    void aStreamWithManyMembershipsHearsOfThoseThatItGainedWhileItWaited() {
        app.run("insert into $.members select 'ann', generate_series(100, 199)");
        try (var stream = new Events(api.asUser("ann"), app.synced("ann"))) {
            assertThat(stream.next()).isEmpty();
            app.run("insert into $.members values ('ann', 1)");
            assertThat(stream.next()).containsExactly("upsert 10");

            app.run("update $.docs set title = 'x'");
            assertThat(stream.next()).containsExactly("upsert 10");
            app.run("insert into $.docs values (11, 150)");
            assertThat(stream.next()).containsExactly("upsert 11");
        }
    }

    @Test
    void aStreamResumesAfterItsLastEvent() {
        var client = app.synced("ann");
        app.run("insert into $.todos values (2, 'ann')");

        try (var stream =
                new Events(api.asUser("ann").withHeader("Last-Event-ID", client.token()), app.client("ann"))) {
            assertThat(stream.next()).containsExactly("upsert 2");
        }
    }

    @Test // G7
    void aStreamEndsWhenItsCredentialExpires() {
        // A credential that expires before the stream opens gets a 401, so another is made.
        var stream = await().until(
                        () -> api.as(TestTokens.jwt(
                                        "ann", Map.of(), Instant.now().plusSeconds(3)))
                                .open(BodyHandlers.ofLines(), "/v1/sync/stream", "collection", app.name),
                        answer -> answer.statusCode() != 401);

        var lines = stream.body().toList();

        assertThat(lines).contains("event: problem").anyMatch(line -> line.contains("unauthenticated"));
    }

    @Test
    void aCommitWakesOnlyTheClientsThatItConcerns() {
        var others = Stream.of("bob", "cy", "di")
                .map(user -> new Events(api.asUser(user), app.client(user)))
                .toList();
        try (var ann = new Events(api.asUser("ann"), app.client("ann"))) {
            others.forEach(Events::next);
            ann.next();
            double before = metrics.counter("tidemark.sync.wakeups").count();

            int commits = 10;
            for (int i = 0; i < commits; i++) {
                app.run("update $.todos set title = '" + i + "'");
                assertThat(ann.next()).containsExactly("upsert 1");
            }

            // Waking all four would give forty. The margin is for a catalog change, which does wake them all.
            assertThat(metrics.counter("tidemark.sync.wakeups").count() - before)
                    .isBetween(1.0, 2.0 * commits);
        } finally {
            others.forEach(Events::close);
        }
    }
}

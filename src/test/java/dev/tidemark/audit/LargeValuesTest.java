package dev.tidemark.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.CatalogStore;
import dev.tidemark.db.Database;
import dev.tidemark.db.TableName;
import dev.tidemark.log.HorizonMove;
import dev.tidemark.log.archive.Archive;
import dev.tidemark.log.write.PurgeStore;
import dev.tidemark.testing.ChangeReader;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large value that does not change is stored once, and every entry still gives whole rows. */
@QuarkusTest
class LargeValuesTest extends ErasureFixture {
    private static final String RANDOM = "(select string_agg(md5(random()::text), '') from generate_series(1, 3200))";

    @Inject
    Archive archive;

    @Inject
    Database database;

    @Inject
    Event<HorizonMove> moves;

    private TableName documents;
    private ChangeReader reader;

    @BeforeEach
    void trackDocuments() {
        documents = db.createTable("id int primary key, views int, body text, notes jsonb, email text");
        reader = api.track(documents).readerFromNow();
    }

    @ParameterizedTest // G6
    @ValueSource(strings = {RANDOM, "repeat('x', 100000)", "translate(" + RANDOM + ", 'abc12', 'é😀\"\\€')"})
    void givesWholeRowsForUpdatesThatStoreLittle(String body) {
        run("insert into @ values (1, 0, " + body + ", jsonb_build_array(" + RANDOM + "), 'a')");
        String document = db.string("select body from " + documents);
        try (var writer = db.begin()) {
            writer.execute("update " + documents + " set views = 1, email = 'b'");
            assertThat(writer.number(
                            "select octet_length((change).body) from tidemark.intake where xid = pg_current_xact_id()"))
                    .isLessThan(db.number("select octet_length(t::text) * 11 / 10 from " + documents + " t"));
            writer.commit();
        }
        run("update @ set views = 2");
        run("delete from @");

        var entries = reader.poll();
        assertThat(entries.subList(0, 3))
                .extracting(entry -> entry.at("/after/body").asText())
                .containsOnly(document);
        for (int i = 1; i < 4; i++) {
            assertThat(entries.get(i).get("before"))
                    .isEqualTo(entries.get(i - 1).get("after"));
        }
        assertThat(auditorsView(
                        "select concat(before, after) from tidemark.changes where \"table\" = ? and op <> 'reset' order by version",
                        documents.toString()))
                .isEqualTo(entries.stream()
                        .map(entry -> text(entry.get("before")) + text(entry.get("after")))
                        .toList());
        assertThat(stored("count(*)", "log_value")).isEqualTo(2);
        assertThat(stored("max(pg_column_size(stored.*))", "log")).isLessThan(700);
    }

    @Test // G6
    void givesBothValuesOfALargeColumnThatChanges() {
        run("insert into @ values (1, 0, " + RANDOM + ")");
        for (String change : List.of("overlay(body placing 'é' from 50000)", RANDOM, "body || body", "'short'")) {
            String before = db.string("select body from " + documents);
            reader.poll();
            run("update @ set body = " + change);

            var entry = reader.poll().get(0);
            assertThat(entry.at("/before/body").asText()).isEqualTo(before);
            assertThat(entry.at("/after/body").asText()).isEqualTo(db.string("select body from " + documents));
        }
    }

    @Test
    void erasesAValueOfOneRowAndKeepsAnothersThatIsTheSame() {
        run("insert into @ select id, 0, " + RANDOM + " from generate_series(1, 2) id");
        run("insert into @ values (3, 0, '" + secret + "' || " + RANDOM + "); update @ set views = 1");
        String document = db.string("select body from " + documents + " where id = 2");

        erase(1, "body");
        erase(2, "views");
        erase(3, "body");

        assertThat(reader.poll("op", "update"))
                .extracting(entry -> entry.at("/after/body").textValue())
                .containsExactly(null, document, null);
        assertNowhereInTidemark();
        assertIntact();
    }

    @Test
    void erasesTheValuesOfAllRows() {
        run("insert into @ select id, 0, '" + secret + "' || " + RANDOM + " from generate_series(1, 2) id");

        api.post("/v1/erasures", Map.of("table", documents.toString(), "allRows", true, "columns", List.of("body")))
                .ok();

        assertThat(stored("count(*)", "log_value")).isZero();
        assertIntact();
    }

    @Test
    void sealsAChangeToARowWhileAnotherOfItsColumnsIsBeingErased() {
        run("insert into @ values (1, 0, " + RANDOM + ", null, 'a')");
        String document = db.string("select body from " + documents);
        reader.poll();

        CompletableFuture<?> erasure;
        try (var obstacle = db.begin()) {
            obstacle.execute("lock table tidemark.admin_event in share mode");
            erasure = CompletableFuture.runAsync(() -> erase(1, "email"));
            await().until(() -> db.number(
                            "select count(*) from pg_locks where relation = 'tidemark.admin_event'::regclass and not granted")
                    > 0);
            run("update @ set views = 1");
            assertThat(api.getAsync("/v1/token")).succeedsWithin(Duration.ofSeconds(20));
        }
        erasure.join();

        assertThat(reader.poll("op", "update"))
                .extracting(entry -> entry.at("/after/body").asText())
                .containsExactly(document);
        assertIntact();
    }

    @Test // G4
    void keepsAValueUntilItsLastEntryIsPurged() {
        run("insert into @ select id, 0, " + RANDOM + " || id from generate_series(1, 2) id");
        String document = db.string("select body from " + documents + " where id = 1");
        reader.poll();
        run("update @ set views = 1 where id = 1");
        long updated = reader.poll().get(0).get("version").asLong();

        purgeThrough(updated - 1);
        assertThat(api.get("/v1/changes", "table", documents).items())
                .extracting(entry -> entry.at("/before/body").asText())
                .containsExactly(document);
        assertThat(stored("count(*)", "log_value")).isOne();
        assertIntact();

        purgeThrough(updated);
        assertThat(stored("count(*)", "log_value")).isZero();
    }

    /** As a cleanup does it, which could be made to stop at this version only by the clock. */
    private void purgeThrough(long version) {
        int tableId = (int) db.number("select tidemark.attached_id(?::regclass)", documents.sql());
        var everything = new PurgeStore.Limit(tableId, Instant.now(), Instant.now());
        database.catalogTransaction(connection -> {
            PurgeStore.lock(connection);
            var cut = PurgeStore.cuts(connection, archive, List.of(everything), version)
                    .get(0);
            moves.fire(new HorizonMove(connection, tableId, cut.newest().version(), Caller.admin("admin")));
            PurgeStore.moveHorizon(connection, cut);
            CatalogStore.announceChange(connection);
            return PurgeStore.sweep(connection, tableId);
        });
    }

    private void erase(int id, String column) {
        api.post(
                        "/v1/erasures",
                        Map.of("table", documents.toString(), "key", Map.of("id", id), "columns", List.of(column)))
                .ok();
    }

    private void assertIntact() {
        assertThat(api.post("/v1/integrity/verify", null).ok().get("intact").asBoolean())
                .isTrue();
    }

    private List<String> auditorsView(String query, String table) {
        String role = db.createRole();
        db.execute("grant usage on schema tidemark to " + role + "; grant select on tidemark.changes to " + role);
        try (var auditor = db.as(role)) {
            return auditor.strings(query, table);
        } finally {
            db.execute("drop owned by " + role);
        }
    }

    private long stored(String measure, String table) {
        return db.number(
                "select " + measure + " from tidemark." + table
                        + " stored where table_id = tidemark.attached_id(?::regclass)",
                documents.sql());
    }

    private void run(String statements) {
        db.execute(statements.replace("@", documents.sql()));
    }

    private static String text(JsonNode row) {
        return row == null || row.isNull() ? "" : row.toString();
    }
}

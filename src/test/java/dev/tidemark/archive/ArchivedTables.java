package dev.tidemark.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the archive's tests do with one service, its database and its store. */
record ArchivedTables(TestDatabase db, TestApi api) {
    TableName create(String columns) {
        var table = db.createTable(columns);
        api.track(table);
        return table;
    }

    /** One transaction, in which % stands for the table. */
    void write(TableName table, String sql) {
        db.execute(sql.replace("%", table.sql()));
    }

    /** Moves all that these tables have now, and nothing that they get later. */
    void archive(TableName... tables) {
        Stream.of(tables).forEach(table -> api.track(table, Map.of("archiveAfter", "PT0S")));
        assertThat(run().path("archiveProblem").asText()).isEmpty();
        Stream.of(tables).forEach(table -> api.track(table, Map.of("archiveAfter", "never")));
        Stream.of(tables)
                .forEach(table -> assertThat(rowChangesInDatabase(table)).isZero());
    }

    JsonNode run() {
        return api.post("/v1/retention/run", null).ok();
    }

    long idOf(TableName table) {
        return db.number("select tidemark.known_id(?::regclass)", table.sql());
    }

    long rowChangesInDatabase(TableName table) {
        return db.number("select count(*) from tidemark.log where table_id = ? and op in ('I', 'U', 'D')", idOf(table));
    }

    List<String> listedFiles(TableName table) {
        return db.strings(
                "select path from tidemark.archive_file where table_id = ? order by last_version, last_position",
                idOf(table));
    }

    String export(Object... params) {
        return api.withHeader("Accept", "application/x-ndjson")
                .get("/v1/changes", params)
                .assertStatus(200)
                .body();
    }

    JsonNode verify(JsonNode digest) {
        return api.post("/v1/integrity/verify", digest == null ? null : digest.toString())
                .ok();
    }

    JsonNode digest() {
        return api.get("/v1/integrity/digest").ok();
    }

    void assertIntact(JsonNode digest) {
        var verdict = verify(digest);
        assertThat(verdict.get("intact").asBoolean()).as(verdict.toString()).isTrue();
    }

    /** Until a statement that starts so waits for a lock. */
    void awaitBlocked(String statement) {
        await().atMost(Duration.ofMinutes(1)).until(() -> db.number("""
                select count(*) from pg_stat_activity
                 where datname = current_database() and wait_event_type = 'Lock' and starts_with(query, ?)""", statement) > 0);
    }
}

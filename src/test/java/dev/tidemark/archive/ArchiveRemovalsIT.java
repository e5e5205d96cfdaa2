package dev.tidemark.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Verification, erasure, holds and retention of archived entries. */
class ArchiveRemovalsIT extends DirectoryArchive {
    /** Before all else, since only the oldest entries of a log can be moved back in time. */
    @BeforeAll
    static void filesAreLaidOutByTableAndDay() throws SQLException {
        db.execute("create table \"Día/../1\" (id int primary key); create table days (id int primary key, v text)");
        var odd = TableName.parse("\"Día/../1\"");
        var days = TableName.parse("days");
        api.put("/v1/retention", Map.of("retention", "forever")).ok();
        api.track(odd);
        api.track(days);
        db.execute("insert into \"Día/../1\" values (1); insert into days values (1, 'first')");
        db.insert(days, 2, "second");
        db.insert(days, 3, "third");
        new Feed(api).token();
        db.insert(days, 4, "fourth");
        new Feed(api).token();
        db.execute("""
                update tidemark.commit set committed_at = timestamptz '2020-02-29 23:00Z' - (newest - version) * interval '1 hour'
                  from (select max(version) from tidemark.commit) head (newest) where version < newest;
                update tidemark.log set committed_at = c.committed_at from tidemark.commit c where c.version = log.version""");
        tables.archive(odd, days);

        assertThat(tables.listedFiles(days))
                .hasSize(2)
                .first()
                .asString()
                .startsWith("table_name=public.days/day=2020-02-29/");
        assertThat(duckDb(
                        "select table_name, key from read_parquet('%s/*/*/*.parquet') where day = '2020-02-29' and op = 'insert' order by version, position limit 2"
                                .formatted(root)))
                .containsExactly(odd + " {\"id\":1}", days + " {\"id\":1}");
    }

    @Test
    void verificationNoticesAMissingOrEditedFile() throws IOException {
        var table = tables.create(COLUMNS);
        tables.write(table, "insert into % values (1, 'a'), (2, 'b')");
        var digest = tables.digest();
        tables.archive(table);
        tables.assertIntact(digest);
        Path file = filesOf(table).get(0);
        byte[] whole = Files.readAllBytes(file);

        try {
            for (int at : new int[] {0, 100, whole.length - 20}) {
                byte[] edited = whole.clone();
                edited[at] ^= 1;
                Files.write(file, edited);
                assertThat(tables.verify(digest).get("problem").asText()).contains(file.getFileName() + " was edited");
                api.get("/v1/changes", "table", table).assertProblem(503, "unavailable");
            }
            Files.delete(file);
            assertThat(tables.verify(digest).get("problem").asText()).contains(file.getFileName() + " is missing");
        } finally {
            Files.write(file, whole);
        }
        tables.assertIntact(digest);
    }

    @Test
    void verificationNoticesAFalseRecordOfAFile() {
        var table = tables.create(COLUMNS);
        tables.write(table, "insert into % values (1, 'a')");
        tables.archive(table);
        String ofTable = " where table_id = " + tables.idOf(table);

        for (var change : List.of(
                List.of(
                        "update tidemark.archive_file set terms = terms || '\\x00'",
                        "update tidemark.archive_file set terms = substr(terms, 1, length(terms) - 1)"),
                List.of(
                        "update tidemark.archive_file set first_version = first_version + 1000",
                        "update tidemark.archive_file set first_version = first_version - 1000"),
                List.of(
                        "update tidemark.archive_horizon set version = -version",
                        "update tidemark.archive_horizon set version = -version"))) {
            db.execute(change.get(0) + ofTable);
            boolean intact = tables.verify(null).get("intact").asBoolean();
            db.execute(change.get(1) + ofTable);
            assertThat(intact).as(change.get(0)).isFalse();
        }
        tables.assertIntact(null);
    }

    @Test
    void anErasureRewritesTheFilesConcerned() throws IOException, SQLException {
        var people = tables.create("email text primary key, phone text, n int");
        var parcels = tables.create("id int primary key, email text references " + people.sql()
                + " on update cascade on delete cascade, address text");
        var keysOnly = db.createTable(COLUMNS);
        api.track(keysOnly, Map.of("capture", "keys"));
        tables.write(people, "insert into % values ('bob@x', '111', 0)");
        tables.archive(people);
        tables.write(people, "set local tidemark.actor = 'ann-login'; insert into % values ('ann@old', '555-0100', 0)");
        tables.write(parcels, "insert into % values (1, 'ann@old', 'Elm Street'), (2, 'bob@x', 'Oak Street')");
        tables.write(people, "update % set email = 'ann@new' where email = 'ann@old'");
        tables.write(
                keysOnly,
                "set local tidemark.actor = 'ann-login'; insert into % values (1); update % set n = 1; truncate %");
        tables.archive(people, parcels, keysOnly);
        tables.write(people, "delete from % where email = 'ann@new'");
        var digest = tables.digest();
        var files = tables.listedFiles(people);
        var request = Map.of(
                "table",
                people.toString(),
                "key",
                Map.of("email", "ann@new"),
                "allColumns",
                true,
                "eraseKey",
                true,
                "related",
                Map.of(parcels.toString(), List.of("$all")),
                "actor",
                "ann-login");

        long entries = api.post("/v1/erasures", request, "dryRun", true)
                .ok()
                .get("entries")
                .asLong();
        assertThat(tables.listedFiles(people)).isEqualTo(files);
        assertThat(filesOf(people)).hasSize(2);
        assertThat(api.post("/v1/erasures", request).ok().get("entries").asLong())
                .isEqualTo(entries)
                .isEqualTo(10);

        assertThat(tables.listedFiles(people)).startsWith(files.get(0)).doesNotContain(files.get(1));
        for (var table : List.of(people, parcels, keysOnly)) {
            assertThat(textInFiles(table) + tables.export("table", table))
                    .doesNotContain("ann@", "555-0100", "Elm Street", "ann-login");
        }
        assertThat(textInFiles(parcels)).contains("bob@x", "Oak Street");
        assertThat(new Feed(api, "table", people)
                        .changes("op", "erase").stream()
                                .flatMap(erasure -> erasure.get("targets").valueStream()))
                .hasSize(4);
        assertThat(api.post(
                                "/v1/erasures",
                                Map.of("table", people.toString(), "allRows", true, "columns", List.of("phone")))
                        .ok()
                        .get("entries")
                        .asInt())
                .isOne();
        tables.assertIntact(digest);
    }

    @Test
    void anErasureDuringAnUploadReachesWhatWasUploaded() throws IOException, SQLException {
        var table = tables.create(COLUMNS);
        tables.write(table, "insert into % values (1, 'private'), (2, 'public')");
        CompletableFuture<Void> archiving;
        CompletableFuture<?> erasing;
        try (var holder = db.begin()) {
            holder.execute("select from tidemark.cleanup_lock for update");
            archiving = CompletableFuture.runAsync(() -> tables.archive(table));
            tables.awaitBlocked("select from tidemark.cleanup_lock");
            assertThat(textInFiles(table)).contains("private");
            var uploaded = filesOf(table).get(0);
            erasing = CompletableFuture.runAsync(() -> {
                api.post(
                                "/v1/erasures",
                                Map.of("table", table.toString(), "key", Map.of("id", 1), "columns", List.of("v")))
                        .ok();
                assertThat(uploaded).doesNotExist();
            });
            tables.awaitBlocked("insert into tidemark.archive_turn");
        }
        erasing.join();
        archiving.join();

        assertThat(filesOf(table)).hasSize(1);
        assertThat(textInFiles(table)).contains("public").doesNotContain("private");
        tables.assertIntact(null);
    }

    @Test
    void anUploadIsNotDeletedWhileTheFileThatItReplacesIsLost() throws IOException {
        var table = tables.create(COLUMNS);
        db.insert(table, 1);
        tables.archive(table);
        Path file = filesOf(table).get(0);
        Path successor = Files.move(file, file.resolveSibling("successor.parquet"));
        db.execute(
                "insert into tidemark.archive_litter select ?, table_id, true, id from tidemark.archive_file where table_id = ?",
                root.relativize(successor).toString(),
                tables.idOf(table));

        tables.run();
        assertThat(filesOf(table)).containsExactly(successor);

        Files.copy(successor, file);
        db.execute("update tidemark.archive_litter set due = now() where upload");
        tables.run();
        await().until(() -> filesOf(table).equals(List.of(file)));
    }

    @Test
    void retentionAndHoldsApply() throws IOException, SQLException {
        var table = TableName.parse("days");
        var feed = new Feed(api, "table", table);
        db.insert(table, 5, "fifth");
        var inserts = feed.changes("op", "insert");
        var digest = tables.digest();

        api.track(table, Map.of("retention", "PT0S", "hold", true));
        assertThat(tables.run().at("/held/0/entries").asInt()).isEqualTo(6);
        api.post("/v1/erasures", Map.of("table", table.toString(), "allRows", true, "columns", List.of("v")))
                .assertProblem(409, "on_hold");
        assertThat(filesOf(table)).hasSize(2);
        var untilThird = Duration.between(Instant.parse("2020-02-29T21:30:00Z"), Instant.now());
        api.track(table, Map.of("retention", untilThird.toString(), "hold", false));
        assertThat(tables.run().get("entries").asInt()).isEqualTo(3);

        assertThat(Feed.summaries(
                        feed.changes("since", inserts.get(1).get("token").asText())))
                .containsExactly("insert 3", "insert 4", "insert 5");
        feed.get("/v1/changes", "since", inserts.get(0).get("token").asText()).assertProblem(410, "token_expired");
        assertThat(textInFiles(table)).contains("third", "fourth").doesNotContain("first", "second");
        tables.assertIntact(digest);

        api.track(table, Map.of("retention", "PT0S"));
        assertThat(api.post("/v1/retention/run", null, "dryRun", true)
                        .ok()
                        .get("tables")
                        .valueStream()
                        .filter(line -> line.get("table").asText().equals(table.toString())))
                .singleElement()
                .matches(line -> line.get("entries").asInt() == 3);
        tables.run();
        assertThat(filesOf(table)).isEmpty();
        tables.assertIntact(digest);
    }

    @Test
    void aStoreOutOfReachStopsArchivingAndNothingElse() throws IOException {
        var table = tables.create(COLUMNS);
        var other = tables.create(COLUMNS);
        var feed = new Feed(api, "table", table);
        db.insert(table, 1);
        tables.archive(table);
        String since = feed.token();
        Path away = Files.move(root, root.resolveSibling(root.getFileName() + "-away"));
        try {
            db.insert(table, 2);
            db.insert(other, 1, "x");
            api.track(table, Map.of("archiveAfter", "PT0S"));
            assertThat(tables.run().get("archiveProblem").asText()).contains("cannot be reached");
            Files.createDirectory(root);
            assertThat(tables.run().get("archiveProblem").asText()).contains("lacks the files");
            assertThat(api.get("/v1/archive").ok().get("problem").isNull()).isFalse();

            assertThat(Feed.summaries(feed.changes("since", since))).containsExactly("insert 2");
            api.post("/v1/erasures", Map.of("table", other.toString(), "allRows", true, "columns", List.of("v")))
                    .ok();
            api.delete("/v1/tables/" + other, "purge", true).assertStatus(204);
            api.get("/q/health/ready").ok();
        } finally {
            Files.move(away, root, StandardCopyOption.REPLACE_EXISTING);
        }

        await().atMost(Duration.ofMinutes(1))
                .until(() -> tables.rowChangesInDatabase(table) == 0
                        && api.get("/v1/archive").ok().get("problem").isNull());
        assertThat(Feed.summaries(feed.changes("op", "insert"))).containsExactly("insert 1", "insert 2");
    }
}

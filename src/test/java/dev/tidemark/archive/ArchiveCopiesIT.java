package dev.tidemark.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of the database meets the archive of its original. */
class ArchiveCopiesIT {
    @TempDir
    Path root;

    @Test
    void aCopyChangesNoFileUntilItTakesOverAndThenNamesThoseThatItCannotErase() throws IOException {
        var settings = Map.of("TIDEMARK_ARCHIVE_URL", root.toString());
        try (var server = TestCluster.shared().createDatabase()) {
            var original = server.createDatabase();
            var table = original.createTable("id int primary key, v text");
            try (original;
                    var service = ServiceProcess.start(original, settings)) {
                var tables = new ArchivedTables(original, service.api());
                service.api().track(table);
                original.insert(table, 1, "private");
                tables.archive(table);
            }
            String name = TestDatabase.uniqueName("d");
            server.execute("create database %s template %s".formatted(name, original.name()));
            var before = files("table_name=" + table);
            // As the original would have written after the copy was made.
            Path stray = Files.copy(before.get(0), before.get(0).resolveSibling("later.parquet"));
            var erasure = Map.of("table", table.toString(), "key", Map.of("id", 1), "columns", List.of("v"));

            try (var copy = new TestDatabase(
                            server.port(),
                            name,
                            server.strings("select current_user::text").get(0));
                    var service = ServiceProcess.start(copy, settings)) {
                var api = service.api();
                var tables = new ArchivedTables(copy, api);
                assertThat(tables.export("table", table)).contains("private");
                assertThat(api.post("/v1/erasures", erasure).assertStatus(503).body())
                        .contains("belongs to another database");
                assertThat(files("table_name=" + table)).containsExactlyInAnyOrder(before.get(0), stray);

                Path claim = files(".owner").get(0);
                byte[] content = Files.readAllBytes(claim);
                Files.delete(claim);
                assertThat(api.post("/v1/erasures", erasure).assertStatus(409).body())
                        .contains("later.parquet");
                assertThat(tables.export("table", table)).doesNotContain("private");
                Files.delete(stray);
                api.post("/v1/erasures", erasure).ok();

                Files.write(claim, content);
                var rewritten = files("table_name=" + table);
                assertThat(api.delete("/v1/tables/" + table, "purge", true)
                                .assertStatus(503)
                                .body())
                        .contains("belongs to another database");
                assertThat(files("table_name=" + table)).hasSize(1).isEqualTo(rewritten);
            }
        }
    }

    private List<Path> files(String folder) throws IOException {
        try (var all = Files.walk(root.resolve(folder))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }
}

package dev.tidemark.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A database as the release of format 1 left it. {@code write.sh}, beside its files, tells what happened in it. */
final class ReleasedDatabase {
    private static final Path FILES = Path.of("src/test/resources/released/format-1");

    private ReleasedDatabase() {}

    /** A new copy, with unsealed intake, as an upgrade in place finds it. */
    static TestDatabase create() throws IOException {
        var database = TestCluster.shared().createDatabase();
        for (var script : new String[] {"database.sql", "in-place.sql", "unsealed.sql"}) {
            database.execute(Files.readString(FILES.resolve(script)));
            // Each script changes its session's settings.
            database.close();
        }
        return database;
    }

    /** What the release answered: tokens, keys, digests, and under {@code reads} whole pages by their paths. */
    static JsonNode answers() throws IOException {
        return TestJson.parse(Files.readString(FILES.resolve("answers.json")));
    }
}

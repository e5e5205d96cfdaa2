package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.DatabaseUrl;
import dev.tidemark.db.Sql;
import dev.tidemark.testing.ServiceProcess;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first run on a machine with only a JDK, and the runs after it. */
class EmbeddedStartIT {
    @Test
    void keepsItsDatabaseAndKeyAcrossAKillAndARestart(@TempDir Path home) throws SQLException {
        var environment = Map.of("TIDEMARK_DATA_DIR", home.resolve("my data").toString(), "TIDEMARK_DEMO", "true");
        var pidFile = home.resolve("my data/postgres/postmaster.pid");
        String key;
        String url;
        try (var first = ServiceProcess.launch(environment).awaitListening()) {
            key = first.printed("Admin key");
            url = first.printed("Database");
            assertThat(first.output()).contains("curl -H \"Authorization: Bearer " + key, ":" + first.port() + "/v1/");
            first.api()
                    .as(key)
                    .post("/v1/keys", Map.of("role", "auditor", "name", "kept"))
                    .assertStatus(201);
            assertThat(refusal(environment)).contains("Another Tidemark is using");
            first.kill();
        }

        try (var application =
                        DriverManager.getConnection(DatabaseUrl.parse(url).jdbc());
                var adopting = ServiceProcess.launch(environment).awaitListening()) {
            assertThat(adopting.printed("Admin key")).isEqualTo(key);
            assertThat(Sql.list(
                            application,
                            "select setting from pg_settings where name in ('fsync', 'synchronous_commit')",
                            row -> row.getString(1)))
                    .containsExactly("on", "on");
            assertThat(refusal(Map.of(
                            "TIDEMARK_DATABASE_URL",
                            url.replaceFirst(":\\w+@", ":mistyped@"),
                            "TIDEMARK_ADMIN_KEY",
                            "k")))
                    .contains("Check the user and password")
                    .doesNotContain("mistyped");
        }
        assertThat(pidFile).doesNotExist();

        try (var restarted = ServiceProcess.launch(
                        Map.of("TIDEMARK_DATA_DIR", environment.get("TIDEMARK_DATA_DIR"), "TIDEMARK_ADMIN_KEY", "a$$b"))
                .awaitListening()) {
            assertThat(restarted.printed("Database")).isEqualTo(url);
            assertThat(restarted
                            .api()
                            .as("a$$b")
                            .get("/v1/changes", "table", "shop.orders", "op", "update")
                            .items())
                    .extracting(entry -> entry.get("actor").asText())
                    .containsExactly("payments", "payments", "warehouse", "support");
            assertThat(restarted.api().as("a$$b").get("/v1/keys").body()).contains("kept");
            restarted.stop();
            assertThat(restarted.output()).doesNotContain("WARN", "ERROR", "Exception");
        }
        assertThat(pidFile).doesNotExist();
    }

    @Test
    void refusesAnExternalDatabaseWithoutAnAdminKeyOrWithTheDemo() {
        var url = "postgres://u@127.0.0.1/unused";

        assertThat(refusal(Map.of("TIDEMARK_DATABASE_URL", url))).contains("TIDEMARK_ADMIN_KEY is not set");
        assertThat(refusal(Map.of("TIDEMARK_DATABASE_URL", url, "TIDEMARK_DEMO", "true")))
                .contains("TIDEMARK_DEMO");
    }

    /** The one line that the service prints before it exits with a failure. */
    private static String refusal(Map<String, String> environment) {
        try (var refused = ServiceProcess.launch(environment)) {
            assertThat(refused.awaitExit()).isEqualTo(1);
            assertThat(refused.output()).hasLineCount(1);
            return refused.output();
        }
    }
}

package dev.tidemark.testing;

import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.util.Map;

/** Gives every {@code @QuarkusTest} of a run the same database. Quarkus finds it by the annotation. */
@QuarkusTestResource(TestEnvironment.class)
public class TestEnvironment implements QuarkusTestResourceLifecycleManager {
    private TestCluster cluster;

    @Override
    public Map<String, String> start() {
        cluster = TestCluster.start(Map.of());
        var database = cluster.createDatabase();
        return Map.of(
                "jdbc.url",
                database.jdbcUrl(),
                "tidemark.cors-origins",
                "https://App.example.com/",
                "tidemark.admin-key",
                TestTokens.ADMIN_KEY,
                "tidemark.jwt.secret",
                TestTokens.JWT_SECRET);
    }

    @Override
    public void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }
}

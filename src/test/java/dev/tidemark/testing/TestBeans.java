package dev.tidemark.testing;

import io.quarkus.vertx.http.HttpServer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What a {@code @QuarkusTest} injects. */
class TestBeans {
    @Produces
    @Singleton
    TestDatabase database(@ConfigProperty(name = "jdbc.url") String jdbcUrl) {
        var url = URI.create(jdbcUrl.substring("jdbc:".length()));
        return new TestDatabase(url.getPort(), url.getPath().substring(1), "postgres");
    }

    @Produces
    @Singleton
    TestApi api(HttpServer server) {
        return new TestApi(URI.create("http://127.0.0.1:" + server.getPort()));
    }
}

package dev.tidemark.ops;

import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.vertx.http.HttpServer;
import jakarta.inject.Singleton;

/** Tells the person who started the service what to do next. Printed, never logged: it can hold secrets. */
@Singleton
@Unremovable
class Banner implements QuarkusApplication {
    private final StartConfig config;
    private final HttpServer server;

    Banner(StartConfig config, HttpServer server) {
        this.config = config;
        this.server = server;
    }

    @Override
    public int run(String... args) {
        if (!config.logJson()) {
            print();
        }
        Quarkus.waitForExit();
        return 0;
    }

    private void print() {
        var url = "http://" + server.getLocalBaseUri().getAuthority();
        var key = System.getProperty(Bootstrap.GENERATED_KEY, "$TIDEMARK_ADMIN_KEY");
        var database = System.getProperty(Bootstrap.EMBEDDED_URL, "$TIDEMARK_DATABASE_URL");
        var firstCall = config.demo() ? "/v1/changes?order=desc&limit=3" : "/v1/tables?tracked=false";
        System.out.print("""

                Tidemark is ready.
                  Console    %1$s/
                  API docs   %1$s/q/swagger-ui
                  Admin key  %2$s
                  Database   %3$s

                  curl -H "Authorization: Bearer %2$s" "%1$s%4$s"

                """.formatted(url, key, database, firstCall));
    }
}

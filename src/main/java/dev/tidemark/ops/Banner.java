package dev.tidemark.ops;

import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;

/** Tells the person who started the service what to do next. Printed, never logged: it can hold secrets. */
@Singleton
class Banner {
    private final StartConfig config;

    Banner(StartConfig config) {
        this.config = config;
    }

    void print(@ObservesAsync HttpServerStart started) {
        if (config.logJson()) {
            return;
        }
        var host = started.options().getHost();
        var url = "http://" + (host.equals("0.0.0.0") ? "localhost" : host) + ":"
                + started.options().getPort();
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

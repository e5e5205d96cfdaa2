package dev.tidemark.ops;

import dev.tidemark.auth.Caller;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.db.Database;
import dev.tidemark.db.Sql;
import dev.tidemark.tracking.SchemaTracking;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** A small shop whose history is made the ordinary way: by tracking its schema and then writing to it. */
@Singleton
class Demo {
    private static final String SCHEMA = "shop";

    private final Database database;
    private final SchemaTracking tracking;

    Demo(Database database, SchemaTracking tracking) {
        this.database = database;
        this.tracking = tracking;
    }

    /** Runs last, when the sealer has started. Leaves a shop from an earlier start as it is. */
    void install(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event, StartConfig config) throws IOException {
        if (!config.demo()) {
            return;
        }
        boolean exists = database.autoCommit(connection ->
                Sql.one(connection, "select to_regnamespace(?) is not null", row -> row.getBoolean(1), SCHEMA));
        if (!exists) {
            run("shop.sql");
            tracking.track(Caller.admin("demo"), SCHEMA, OptionsPatch.NONE);
            run("history.sql");
        }
    }

    private void run(String script) throws IOException {
        try (var source = Objects.requireNonNull(Demo.class.getResourceAsStream("/demo/" + script))) {
            var statements = new String(source.readAllBytes(), StandardCharsets.UTF_8);
            // One at a time, so that each transaction has its own start and commit.
            for (var transaction : statements.strip().split("(?m)(?<=^commit;)\\s+", -1)) {
                database.autoCommit(connection -> {
                    Sql.execute(connection, transaction);
                    return true;
                });
            }
        }
    }
}

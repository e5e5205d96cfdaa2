package dev.tidemark.capture;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test the table {@code t (id int primary key, v text)}, untracked, in a schema of its own. */
public abstract class CaptureCase {
    @Inject
    protected TestDatabase db;

    @Inject
    protected TestApi api;

    protected String schema;
    protected TableName t;

    @BeforeEach
    protected void createTable() {
        schema = db.createSchema();
        t = table("t");
        run("create table @t (id int primary key, v text)");
    }

    protected TableName table(String name) {
        return new TableName(schema, name);
    }

    protected Mirror mirror(TableName table) {
        return new Mirror(db, api, table);
    }

    /** An at sign stands for the test's schema. */
    protected String sql(String statements) {
        return statements.replace("@", schema + ".");
    }

    protected void run(String statements) {
        db.execute(sql(statements));
    }

    protected String path(TableName table) {
        return "/v1/tables/" + TestApi.encode(table);
    }
}

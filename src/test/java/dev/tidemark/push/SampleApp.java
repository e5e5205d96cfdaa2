package dev.tidemark.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;

/** One of the applications in the test resources, installed in a schema of its own with a collection of that name. */
record SampleApp(TestDatabase db, TestApi admin, String schema) {
    static SampleApp install(TestDatabase db, TestApi admin, String name, UnaryOperator<String> otherNames)
            throws IOException {
        var app = new SampleApp(db, admin, db.createSchema());
        UnaryOperator<String> named = text -> otherNames.apply(text).replaceAll("\\bpublic\\b", app.schema);
        app.run(named.apply(resource(name + ".sql")));
        admin.put("/v1/schemas/" + app.schema, null).ok();
        admin.put("/v1/collections/" + app.schema, named.apply(resource(name + ".json")))
                .ok();
        return app;
    }

    void run(String sql) {
        try (var transaction = db.begin()) {
            transaction.execute("set local search_path = " + schema + "; " + sql);
            transaction.commit();
        }
    }

    List<String> column(String expression, String table) {
        return db.strings("select " + expression + " from " + table(table).sql() + " order by id");
    }

    TableName table(String name) {
        return new TableName(schema, name);
    }

    Device device(String user) {
        return new Device(admin.asUser(user), schema, table("unused"), schema);
    }

    SyncClient client(String user) {
        return new SyncClient(admin.asUser(user), "collection", schema);
    }

    JsonNode description() {
        return admin.get("/v1/collections/" + schema).ok();
    }

    /** A mutation of a table, or a call of a function, with these further members. */
    String op(String op, String subject, String members) {
        return "{'op': '%s', '%s': '%s', %s}"
                .formatted(op, op.equals("call") ? "function" : "table", table(subject), members);
    }

    private static String resource(String name) throws IOException {
        try (var in = SampleApp.class.getResourceAsStream("/apps/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

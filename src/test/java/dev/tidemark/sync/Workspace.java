package dev.tidemark.sync;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.util.Set;

/** A small application in a schema of its own: personal to-dos, and documents that a project's members share. */
final class Workspace {
    static final String OWN = "{\"owner\": {\"claim\": \"sub\"}}";
    static final String IN_PROJECT = """
            {"project": {"in": {"table": "$.members", "column": "project", "where": {"member": {"claim": "sub"}}}}}""";

    final String name;
    final TableName todos;
    final TableName docs;
    private final TestApi api;
    private final TestDatabase db;

    Workspace(TestApi api, TestDatabase db) {
        this.api = api;
        this.db = db;
        name = db.createSchema();
        todos = new TableName(name, "todos");
        docs = new TableName(name, "docs");
        run("""
                create table $.todos (id int primary key, owner text, title text, memo text);
                create table $.docs (id int primary key, project int, title text);
                create table $.members (member text, project int, role text, primary key (member, project));
                create table $.teams (id int primary key, team text, project int)""");
        api.put("/v1/schemas/" + name, "{}").ok();
        define(rule("todos", OWN, "\"columns\": [\"id\", \"owner\", \"title\"]"), rule("docs", IN_PROJECT));
    }

    static String rule(String table, String where, String... settings) {
        return "{\"table\": \"$." + table + "\", \"where\": " + where + (settings.length == 0 ? "" : ", ")
                + String.join(", ", settings) + "}";
    }

    void define(String... rules) {
        api.put("/v1/collections/" + name, qualify("{\"tables\": [" + String.join(", ", rules) + "]}"))
                .ok();
    }

    /** Runs SQL as one transaction. {@code $} stands for the schema. */
    void run(String sql) {
        db.execute("begin; " + qualify(sql) + "; commit");
    }

    Set<JsonNode> rows(String select, Object... params) {
        return SyncClient.rowsOf(db, qualify(select), params);
    }

    SyncClient client(String user) {
        return new SyncClient(api.asUser(user), "collection", name);
    }

    SyncClient synced(String user) {
        var client = client(user);
        client.sync();
        return client;
    }

    String qualify(String text) {
        return text.replace("$", name);
    }
}

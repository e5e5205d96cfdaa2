package dev.tidemark.bench.devices;

import dev.tidemark.bench.rig.Service;
import java.io.IOException;
import java.sql.SQLException;

/** An application whose users see the tasks of their projects, the comments on those, and the reactions to those. */
final class Projects {
    static final String OWN = "{\"owner\": {\"claim\": \"sub\"}}";
    static final String TASKS = in("project_id", "members", "project_id", "{\"user_id\": {\"claim\": \"sub\"}}");
    static final String COMMENTS = in("task_id", "tasks", "id", TASKS);
    static final String REACTIONS = in("comment_id", "comments", "id", COMMENTS);

    private Projects() {}

    static void create(Service service) throws SQLException, IOException {
        service.sql().run("""
                create table members (user_id text, project_id int, primary key (user_id, project_id));
                create table tasks (id bigint primary key, project_id int not null, title text);
                create table comments (id bigint primary key, task_id bigint not null, body text);
                create table reactions (id bigint primary key, comment_id bigint not null, emoji text);
                create table notes (id bigint primary key, owner text not null, body text);
                create index on tasks (project_id, id);
                create index on comments (task_id, id);
                create index on reactions (comment_id, id);
                create index on notes (owner, id)""");
    }

    /** Call it once the existing rows are in. */
    static void track(Service service) throws SQLException, IOException {
        service.admin().send("PUT", "/v1/schemas/public", "{}");
        service.settle();
    }

    static void define(Service service, String collection, String... rules) throws IOException {
        service.admin()
                .send("PUT", "/v1/collections/" + collection, "{\"tables\": [" + String.join(", ", rules) + "]}");
    }

    static String rule(String table, String where) {
        return "{\"table\": \"%s\", \"where\": %s}".formatted(table, where);
    }

    static String in(String column, String table, String member, String where) {
        return "{\"%s\": {\"in\": {\"table\": \"%s\", \"column\": \"%s\", \"where\": %s}}}"
                .formatted(column, table, member, where);
    }
}

package dev.tidemark.bench.devices;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The data and the writes of the mixed load. Each user is in three projects for good, which gives a project twelve live
 * members, and is at times a guest in one more. Visitors are the users numbered past the live ones.
 */
final class Company {
    static final int MEMBERS_PER_PROJECT = 12;
    static final int NOTES_PER_WRITER = 45;

    private static final int TASKS_PER_PROJECT = 10;

    final int liveUsers;
    final AtomicLong timedComments = new AtomicLong();

    private final int projects;
    private final AtomicLong lastId = new AtomicLong(1_000_000_000);

    Company(int projects) {
        this.projects = projects;
        liveUsers = 4 * projects;
    }

    /** A fifth of the live users have notes, which the bulk update changes. */
    void create(Service service) throws SQLException, IOException {
        Projects.create(service);
        service.sql()
                .run("""
                insert into members select 'user-' || n, (n / 4 + k) %% %1$d
                  from generate_series(0, 2 * %2$d - 1) n, generate_series(0, 2) k;
                insert into tasks select n, n %% %1$d, 'Task ' || md5(n::text) from generate_series(0, %3$d - 1) n;
                insert into comments select n, n %% %3$d, repeat(md5(n::text), 4) from generate_series(1, 3 * %3$d) n;
                insert into notes select n, 'user-' || 5 * (n / %4$d), md5(n::text) from generate_series(0, %5$d - 1) n""".formatted(projects, liveUsers, TASKS_PER_PROJECT * projects, NOTES_PER_WRITER, bulkRows()));
        Projects.track(service);
        Projects.define(
                service,
                "app",
                Projects.rule("notes", Projects.OWN),
                Projects.rule("tasks", Projects.TASKS),
                Projects.rule("comments", Projects.COMMENTS + ", \"write\": [\"insert\"]"));
    }

    int bulkRows() {
        return liveUsers / 5 * NOTES_PER_WRITER;
    }

    boolean isLastingMember(int user, long project) {
        return Math.floorMod(project - user / 4, projects) < 3;
    }

    /** Mostly comments, and otherwise an edited task, a new task or a guest who comes or goes. */
    void write(Session sql, Random random) throws SQLException {
        int dice = random.nextInt(100);
        int project = random.nextInt(projects);
        if (dice < 70) {
            sql.run("insert into comments values (%d, %d, '%s')"
                    .formatted(lastId.incrementAndGet(), taskOf(project, random), timedBody(project)));
        } else if (dice < 85) {
            sql.run("update tasks set title = md5(title) where id = " + taskOf(project, random));
        } else if (dice < 95) {
            sql.run("insert into tasks values (%d, %d, 'New')".formatted(lastId.incrementAndGet(), project));
        } else {
            int user = random.nextInt(liveUsers / 20 + 1);
            sql.run("""
                    with gone as (delete from members where (user_id, project_id) = ('user-%1$d', %2$d) returning 1)
                    insert into members select 'user-%1$d', %2$d where not exists (table gone)""".formatted(user, (user / 4 + 3) % projects));
        }
    }

    void pushComment(Service replica, Random random) throws Exception {
        int user = random.nextInt(liveUsers);
        long id = lastId.incrementAndGet();
        String push = """
                {"collection": "app", "clientId": "device", "transactions": [{"id": "%1$d", "mutations": [
                  {"table": "comments", "op": "insert", "values": {"id": %1$d, "task_id": %2$d, "body": "%3$s"}}]}]}""".formatted(id, taskOf(user / 4, random), timedBody(user / 4));
        JsonNode result =
                replica.user("user-" + user).send("POST", "/v1/push", push).at("/results/0");
        Check.that(result.path("status").asText().equals("applied"), "A push failed: " + result);
    }

    /** Each row that the user should hold, as its table, id and text. */
    List<String> rowsOf(Session sql, int user) throws SQLException {
        return sql.texts("""
                with own as (select * from tasks
                              where project_id in (select project_id from members where user_id = 'user-%1$d'))
                select 'public.tasks ' || id || ' ' || title from own
                union all select 'public.comments ' || id || ' ' || body from comments where task_id in (select id from own)
                union all select 'public.notes ' || id || ' ' || body from notes where owner = 'user-%1$d'""".formatted(user));
    }

    private int taskOf(int project, Random random) {
        return project + projects * random.nextInt(TASKS_PER_PROJECT);
    }

    private String timedBody(int project) {
        timedComments.incrementAndGet();
        return "timed " + project + " " + System.nanoTime();
    }
}

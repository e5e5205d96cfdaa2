package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.SyncClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** Changes a workspace at random, and keeps what each user could see at each version, worked out by plain SQL. */
final class World {
    static final List<String> USERS = List.of("ann", "bob", "cy", "di", "ed");
    static final int PROJECTS = 4;

    private static final String WRITE = "\"write\": [\"insert\", \"update\", \"delete\"]";
    /** The two tables' ids do not overlap, so a view is one set of rows. */
    private static final String VIEWS = """
            select owner as viewer, jsonb_build_object('id', id, 'owner', owner, 'title', title) as row from $.todos
            union all
            select viewer, jsonb_strip_nulls(to_jsonb(d))
              from $.docs d, unnest(array['ann', 'bob', 'cy', 'di', 'ed']) viewer
             where d.project in (select project from $.members where member = viewer)
                or d.project in (select t.project from $.teams t join $.members m on m.role = t.team
                                  where m.member = viewer)""";

    final Workspace app;

    private final Sealer sealer;
    private final Random random;
    private final NavigableMap<Long, Map<String, Set<JsonNode>>> views = new ConcurrentSkipListMap<>();
    private final Map<String, Set<JsonNode>> everSeen = new HashMap<>();
    private final Map<String, Set<Integer>> idsEverSeen = new HashMap<>();
    private int lastId;
    private int migrations;

    World(Workspace app, Sealer sealer, Random random) {
        this.app = app;
        this.sealer = sealer;
        this.random = random;
        var throughTeam = """
                {"project": {"in": {"table": "$.teams", "column": "project", "where":
                  {"team": {"in": {"table": "$.members", "column": "role", "where": {"member": {"claim": "sub"}}}}}}}}""";
        app.define(
                rule("todos", OWN, "\"columns\": [\"id\", \"owner\", \"title\"]", WRITE),
                rule("docs", "{\"anyOf\": [" + IN_PROJECT + ", " + throughTeam + "]}", "\"columns\": \"all\"", WRITE));
        app.run("insert into $.teams values (1, 'red', 0), (2, 'blue', 1)");
        for (int i = 0; i < 6; i++) {
            app.run(String.join(";", insertDocs(), insertTodo(), join()));
        }
        note();
    }

    /** One transaction, which writes no row twice. */
    void write() {
        var statements = new StringBuilder(random.nextInt(3) == 0 ? changeMembership() : "select 1");
        String rows = changeRows();
        commit((random.nextBoolean() ? statements.append(";" + rows) : statements.insert(0, rows + ";")).toString());
    }

    /**
     * Three transactions that pass many rows through the user's view, by claim and by membership, and leave it with
     * one new row in the place of the previous call's.
     */
    void churn(String user, int rows) {
        int first = lastId + 1;
        lastId += 2 * rows;
        int project = PROJECTS + first;
        commit("""
                insert into $.todos select id, '%1$s', 'passing' from generate_series(%2$d, %2$d + %3$d - 1) id;
                insert into $.docs select id + %3$d, %4$d, 'passing' from generate_series(%2$d, %2$d + %3$d - 1) id""".formatted(user, first, rows, project));
        commit("insert into $.members values ('%s', %d, 'none')".formatted(user, project));
        commit("""
                update $.todos set owner = 'nobody' where title = 'passing' and owner = '%s' and id <> %d;
                delete from $.members where project = %d""".formatted(user, first, project));
    }

    void migrate() {
        int step = migrations++;
        app.run(
                switch (random.nextInt(8)) {
                    case 0 -> "truncate $.docs;" + insertDocs();
                    case 1 -> "truncate $.members;" + join() + ";" + join();
                    case 2 -> "alter table $.docs add filled%d int default 7".formatted(step);
                    case 3 ->
                        "alter table $.docs add n%1$d int; update $.docs set n%1$d = 1 where id %% 3 = 0"
                                .formatted(step);
                    case 4 ->
                        "alter table $.docs add old%1$d int; alter table $.docs rename old%1$d to new%1$d"
                                .formatted(step);
                    case 5 -> "alter table $.todos alter memo type text using upper(memo)";
                    case 6 -> "alter table $.members add m%d text".formatted(step);
                    default -> "create index on $.docs (project, id)";
                });
        note();
    }

    /** Call it after every commit, before the next. */
    void note() {
        var now = new HashMap<String, Set<JsonNode>>();
        for (var visible : app.rows(VIEWS)) {
            String user = visible.get("viewer").asText();
            var row = visible.get("row");
            now.computeIfAbsent(user, absent -> new HashSet<>()).add(row);
            everSeen.computeIfAbsent(user, absent -> new HashSet<>()).add(withoutFilled(row));
            idsEverSeen
                    .computeIfAbsent(user, absent -> new HashSet<>())
                    .add(row.get("id").asInt());
        }
        views.put(sealer.awaitFresh().version(), now);
    }

    Set<JsonNode> viewAt(long version, String user) {
        return views.floorEntry(version).getValue().getOrDefault(user, Set.of());
    }

    Set<JsonNode> view(String user) {
        return viewAt(Long.MAX_VALUE, user);
    }

    Set<JsonNode> replicaOf(SyncClient client) {
        var rows = new HashSet<>(client.rows(app.todos));
        rows.addAll(client.rows(app.docs));
        return rows;
    }

    /** Whether the row of an upsert, or the key of a delete, was in the user's view at some commit. */
    boolean wasEverVisible(String user, JsonNode item) {
        return switch (item.get("op").asText()) {
            case "upsert" -> everSeen.getOrDefault(user, Set.of()).contains(withoutFilled(item.get("row")));
            case "delete" ->
                idsEverSeen
                        .getOrDefault(user, Set.of())
                        .contains(item.at("/key/id").asInt());
            default -> true;
        };
    }

    /** Whether a row with this id exists outside the user's view. */
    boolean isHiddenNow(String user, int id) {
        return view(user).stream().noneMatch(row -> row.get("id").asInt() == id)
                && !app.rows("select id from $.todos where id = ? union select id from $.docs where id = ?", id, id)
                        .isEmpty();
    }

    int newId() {
        return ++lastId;
    }

    /** After an alter, a row from before the migration comes with the new column's default, which it never had itself. */
    private static JsonNode withoutFilled(JsonNode row) {
        var copy = SyncClient.withoutNulls(row);
        copy.properties().removeIf(member -> member.getKey().startsWith("filled"));
        return copy;
    }

    private void commit(String sql) {
        app.run(sql);
        note();
    }

    private String changeRows() {
        String some = " where id % 7 = " + random.nextInt(7);
        return switch (random.nextInt(10)) {
            case 0, 1 -> insertDocs();
            case 2 -> insertTodo();
            case 3, 4 -> "update $.docs set title = 'sql " + newId() + "'" + some;
            case 5 -> "update $.docs set project = " + project() + some;
            case 6 -> "delete from $.docs" + some;
            case 7 -> "update $.todos set owner = '" + user() + "'" + some;
            case 8 -> "update $.todos set memo = 'memo " + newId() + "'" + some;
            default -> "delete from $.todos where id % 11 = " + random.nextInt(11);
        };
    }

    private String changeMembership() {
        return switch (random.nextInt(6)) {
            case 0, 1 -> join();
            case 2, 3 ->
                "delete from $.members where member = '%s' and project %% 2 = %d".formatted(user(), random.nextInt(2));
            case 4 -> "update $.members set role = '%s' where member = '%s'".formatted(role(), user());
            default -> "update $.teams set project = %d where id = %d".formatted(project(), 1 + random.nextInt(2));
        };
    }

    private String join() {
        return "insert into $.members values ('%s', %d, '%s') on conflict do nothing"
                .formatted(user(), project(), role());
    }

    private String insertDocs() {
        return "insert into $.docs values (%d, %d, 'new'), (%d, %d, 'new')"
                .formatted(newId(), project(), newId(), project());
    }

    private String insertTodo() {
        return "insert into $.todos values (%d, '%s', 'new', 'memo')".formatted(newId(), user());
    }

    private String user() {
        return Fuzz.pick(random, USERS);
    }

    private String role() {
        return Fuzz.pick(random, List.of("red", "blue", "none", "none"));
    }

    private int project() {
        return random.nextInt(PROJECTS);
    }
}

package dev.tidemark.push;

import static dev.tidemark.push.Device.OWN_ROWS;
import static dev.tidemark.push.Device.addTrigger;
import static dev.tidemark.push.Device.delete;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.on;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.update;
import static dev.tidemark.push.Device.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RefsTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private TableName nodes;
    private Device ann;

    @BeforeEach
    void createTable() {
        nodes = db.createTable("id bigserial primary key, owner text default 'ann', title text check (title <> '')");
        db.execute("alter table %1$s add parent bigint references %1$s".formatted(nodes.sql()));
        ann = Device.of(api, nodes, OWN_ROWS);
    }

    @Test
    void aRefLastsAcrossTransactionsPushesAndARenamedKey() {
        var root = transaction("t1", named("root", "'title': 'a'"));
        assertThat(ann.statuses(root, transaction("t2", with("'ref': 'child'", childOf("root")))))
                .containsExactly("applied", "applied");
        db.execute("alter table " + nodes.sql() + " rename id to node_id");

        ann.expect(
                "applied",
                childOf("child"),
                byRef("update", "root", "'values': {'title': 'b'}, 'base': {'title': 'a'}"));
        var repeat = ann.push(root).get(0);

        assertThat(repeat.path("refs")).hasToString("{\"root\":{\"node_id\":\"1\"}}");
        assertThat(repeat.at("/rows/0/key")).isEqualTo(repeat.at("/refs/root"));
        assertThat(column("concat(title, parent)")).containsExactly("b", "1", "2");
    }

    @Test
    void whatNeedsAnInsertThatDidNotApplyIsSkipped() {
        assertThat(ann.statuses(
                        transaction("bad", named("root", "'title': 'fine'"), insert("'title': ''")),
                        transaction("child", with("'ref': 'child'", childOf("root"))),
                        transaction("grandchild", childOf("child")),
                        transaction("edit", byRef("delete", "root", "'force': true")),
                        transaction("other", insert("'title': 'other'"))))
                .containsExactly("rejected", "skipped", "skipped", "skipped", "applied");
        assertThat(column("title")).containsExactly("other");
    }

    @Test
    void theChildOfAnInsertWhoseKeyWasTakenIsSkipped() {
        ann.saveRules(api, with("'writeColumns': ['id', 'parent']", OWN_ROWS));
        db.execute("insert into " + nodes.sql() + " (id) values (50)");

        assertThat(ann.statuses(transaction("parent", named("p", "'id': 50")), transaction("child", childOf("p"))))
                .containsExactly("conflict", "skipped");
    }

    @Test // G7
    void aRefMeansNothingToAnotherClientOrUser() {
        ann.expect("applied", named("root", ""));

        new Device(ann.api(), ann.collection(), nodes, "tablet").expect("skipped", childOf("root"));
        ann.as(api.asUser("bob")).expect("skipped", childOf("root"));
        ann.as(api.asUser("bob")).expect("applied", named("root", "'owner': 'bob'"));
    }

    @Test // G8
    void twoCopiesOfAPushThatRaceMakeOneParentAndOneChild() {
        var work = new String[] {transaction("t1", named("root", "")), transaction("t2", childOf("root"))};
        addTrigger(
                db,
                nodes,
                "trigger app before insert on %s",
                "perform from " + nodes.sql() + " where id = 99 for share; return new;");
        db.insert(nodes, 99);
        List<CompletableFuture<List<JsonNode>>> pushes;
        try (var blocker = db.begin()) {
            blocker.execute("update " + nodes.sql() + " set title = 'held'");
            pushes = Stream.of(1, 2)
                    .map(copy -> CompletableFuture.supplyAsync(() -> ann.push(work), task -> new Thread(task).start()))
                    .toList();
            Device.awaitBlocked(db, 2);
        }

        var answers = pushes.stream().map(CompletableFuture::join).toList();
        String root = answers.get(0).get(0).at("/refs/root/id").asText();
        assertThat(answers)
                .allSatisfy(results -> assertThat(
                                results.get(1).at("/rows/0/row/parent").asText())
                        .isEqualTo(root));
        assertThat(column("parent")).containsExactly(null, root, null);
    }

    @Test
    void aRefCanBePartOfAKey() {
        var lines = db.createTable("node bigint, place int, n int, primary key (node, place)");
        api.track(lines);
        ann.saveRules(
                api, OWN_ROWS + "," + on(lines, "{'table': '@T', 'where': 'all', 'write': ['insert', 'update']}"));

        ann.expect(
                "applied",
                named("root", ""),
                on(lines, with("'ref': 'line', 'refs': {'node': 'root'}", insert("'place': 1"))));
        ann.expect(
                "applied",
                on(
                        lines,
                        "{'table': '@T', 'op': 'update', 'key': {'place': 1}, 'refs': {'node': 'root'}, 'add': {'n': 2}}"));
        ann.expect("applied", on(lines, byRef("update", "line", "'add': {'n': 3}")));

        assertThat(db.strings("select concat(node, place, n) from " + lines.sql()))
                .containsExactly("115");
        assertThat(problem(childOf("line"))).contains("\"line\"", "several columns");
        assertThat(problem(byRef("delete", "line", "'force': true"))).contains("\"line\" names no row of");
    }

    @Test
    void aMisusedRefIsNamedAndNothingApplies() {
        ann.expect("applied", named("used", ""));

        assertThat(problem(insert(""), named("used", ""))).contains("\"used\"", "another transaction");
        assertThat(problem(named("twice", ""), named("twice", ""))).contains("\"twice\"");
        assertThat(problem(childOf("late"), named("late", ""))).contains("\"late\"", "before its insert");
        assertThat(problem(with("'ref': 'used'", delete(1, "")))).contains("both 'key' and 'ref'");
        assertThat(problem(with("'refs': {'parent': 'used'}", insert("'parent': 1"))))
                .contains("parent", "more than one");
        ann.send(transaction("long", named("x".repeat(201), ""))).assertProblem(400, "invalid_request");
        assertThat(column("1")).hasSize(1);
    }

    @Test
    void aDeviceMayNotChooseAKeyThatASequenceFills() {
        assertThat(problem(insert("'id': 1"))).contains("A sequence fills", "'ref'");
        assertThat(problem(with("'upsert': true", update(1, "'title': 'x'", ""))))
                .contains("A sequence fills");
        db.execute("insert into " + nodes.sql() + " default values");

        assertThat(problem(update(1, "'id': 2", ""))).contains("A sequence fills");
        ann.expect("applied", update(1, "'id': '1', 'title': 'whole'", "'title': null"));
        assertThat(api.get("/v1/collections/" + ann.collection())
                        .ok()
                        .at("/tables/0/fields/0/writable")
                        .asBoolean(true))
                .isFalse();
    }

    @Test
    void anUpdateMayRepeatAKeyThatOnlyTheDatabaseMayWrite() {
        var table =
                db.createTable("id int generated always as identity primary key, owner text default 'ann', title text");
        var device = Device.of(api, table, OWN_ROWS);
        device.expect("applied", insert(""));

        var result = device.expect("applied", update(1, "'id': 1, 'title': 'whole'", "'title': null"));

        assertThat(result.at("/rows/0/changed")).hasToString("[\"title\"]");
    }

    @Test
    void aParentWithItsOwnUuidCountsForItsChild() {
        var projects = db.createTable("id uuid primary key, owner text");
        var docs = db.createTable("id uuid primary key, project uuid references " + projects.sql());
        api.track(projects);
        var device = Device.of(
                api,
                docs,
                on(projects, with("'writeColumns': ['owner'], 'writeWhere': 'all'", OWN_ROWS))
                        + """
                , {'table': '@T', 'write': ['insert'],
                   'where': {'project': {'in': {'table': '%s', 'column': 'id', 'where': {'owner': {'claim': 'sub'}}}}}}""".formatted(projects));
        var project = UUID.randomUUID();

        device.expect(
                "applied",
                on(projects, insert("'id': '%s', 'owner': 'ann'".formatted(project))),
                insert("'id': '%s', 'project': '%s'".formatted(UUID.randomUUID(), project)));

        assertThat(db.number("select count(*) from " + docs.sql())).isOne();
    }

    private String problem(String... mutations) {
        return ann.expect("rejected", mutations).at("/problem/detail").asText();
    }

    private List<String> column(String expression) {
        return db.strings("select " + expression + " from " + nodes.sql() + " node order by node");
    }

    private static String named(String ref, String values) {
        return with("'ref': '" + ref + "'", insert(values));
    }

    private static String childOf(String ref) {
        return with("'refs': {'parent': '" + ref + "'}", insert(""));
    }

    private static String byRef(String op, String ref, String members) {
        return "{'table': '@T', 'op': '%s', 'ref': '%s', %s}".formatted(op, ref, members);
    }
}

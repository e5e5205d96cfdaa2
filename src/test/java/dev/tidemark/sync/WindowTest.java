package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A subset with params gives a device the part of its rows that it wants now. */
@QuarkusTest
@Timeout(60)
class WindowTest extends WorkspaceFixture {
    private static final String WINDOW = """
            {"anyOf": [{"due": {"gte": {"param": "from"}}}, {"id": {"param": "open"}}]}""";

    @BeforeEach
    void shareAWindowOfTodos() {
        app.run("""
                alter table $.todos add due date;
                insert into $.todos select n, 'ann', 't', 's', date '2026-12-31' + n from generate_series(1, 9) n;
                insert into $.todos values (10, 'bob', 't', 's', '2027-01-09'), (11, 'ann', 't', 's', null)""");
        app.define(rule("todos", OWN, "\"columns\": [\"id\", \"title\", \"due\"]", "\"subset\": " + WINDOW));
    }

    @Test
    void movingTheWindowSendsOnlyTheDifference() {
        var ann = app.client("ann");

        assertThat(summary(ann.sync("params", from(7)))).containsExactly("upsert 7", "upsert 8", "upsert 9");
        assertThat(summary(ann.sync("params", from(8, 2, 9, 11)))).containsExactly("upsert 2", "delete 7", "upsert 11");
        assertThat(summary(ann.sync("params", from(6, 2)))).containsExactly("upsert 6", "upsert 7", "delete 11");
        assertThat(ann.sync("params", " {\"open\": [2], \"from\": \"2027-01-06\"} "))
                .isEmpty();
    }

    @Test // G7
    void aMissingParamMatchesNothingAndNoParamWidensAccess() {
        var ann = app.client("ann");

        assertThat(ann.sync()).isEmpty();
        assertThat(summary(ann.sync("params", "{\"open\": [1, 10]}"))).containsExactly("upsert 1");
        assertThat(summary(ann.sync())).containsExactly("delete 1");
    }

    @Test
    void changesThatTheMoveMakesPointlessAreNotSent() {
        var ann = app.client("ann");
        ann.sync("params", from(7));
        app.run(
                "update $.todos set title = 'new' where id in (1, 2, 7, 8); update $.todos set memo = 'x' where id in (3, 9)");

        assertThat(summary(ann.sync("params", from(8, 2, 3), "limit", 1)))
                .containsExactlyInAnyOrder("upsert 2", "upsert 3", "delete 7", "upsert 8");
    }

    @Test
    void theWindowMayMoveAgainInTheMiddleOfALoadOrAMove() {
        var ann = app.client("ann");
        ann.page("params", from(6), "limit", 1);
        for (int day : List.of(1, 9, 2, 2, 2, 8, 3)) {
            ann.page("params", from(day), "limit", 1);
            app.run("update $.todos set due = due + 1 where id = " + day);
        }
        ann.sync("params", from(5), "limit", 1);
        ann.sync("params", from(5));

        assertThat(ann.rows(app.todos))
                .isEqualTo(app.rows("select id, title, due from $.todos where owner = 'ann' and due >= '2027-01-05'"));
    }

    @Test
    void aChildTableFollowsItsParentsWindow() {
        app.run("insert into $.docs values (70, 7), (80, 8), (90, 9), (100, 10)");
        String parent = "{\"project\": {\"in\": {\"table\": \"$.todos\", \"column\": \"id\", \"where\": %s}}}";
        app.define(rule("docs", parent.formatted(OWN), "\"subset\": " + parent.formatted(WINDOW)));
        var ann = app.client("ann");

        assertThat(summary(ann.sync("params", from(8)))).containsExactly("upsert 80", "upsert 90");
        assertThat(summary(ann.sync("params", from(9, 7)))).containsExactly("upsert 70", "delete 80");
        app.run("update $.todos set due = '2027-02-01' where id = 8");
        assertThat(summary(ann.sync("params", from(9, 7)))).containsExactly("upsert 80");
    }

    @Test
    void aLongPollAndAStreamMoveAtOnceAndThenFollowTheNewWindow() {
        var ann = app.client("ann");
        ann.sync("params", from(9));

        assertThat(summary(ann.page("params", from(8), "wait", 300))).containsExactly("upsert 8");
        assertThat(ann.page("params", from(8, 99), "wait", 300)).isEmpty();
        try (var stream = new Events(api.asUser("ann"), ann, "params", from(9, 1))) {
            assertThat(stream.next()).containsExactly("upsert 1", "delete 8");
            app.run("update $.todos set title = 'new' where id = 8");
            app.run("update $.todos set title = 'new' where id = 1");
            assertThat(stream.next()).containsExactly("upsert 1");
        }
    }

    @Test
    void aTokenOutlivesARuleThatItsParamsNoLongerFit() {
        var ann = app.client("ann");
        ann.sync("params", from(9));
        app.define(rule("todos", OWN, "\"subset\": {\"id\": {\"lt\": {\"param\": \"from\"}}}"));

        ann.sync("params", "{\"from\": 3, \"open\": 7}");

        assertThat(ann.ids(app.todos)).containsExactly(1, 2);
    }

    @Test
    void badParamsAreRefusedByName() {
        var ann = app.client("ann");

        assertThat(ann.request("params", "{\"from\": \"soon\"}")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("\"from\"");
        assertThat(ann.request("params", "{\"form\": \"2027-01-01\"}")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("\"form\"");
        ann.request("params", "[1]").assertProblem(400, "invalid_request");
        ann.request("params", from(1, IntStream.range(0, 200).toArray())).assertProblem(413, "too_large");
        ann.request("params", "{\"from\": \"" + " ".repeat(4096) + "\"}").assertProblem(413, "too_large");
        api.get("/v1/sync", "table", app.todos, "params", from(1)).assertProblem(400, "invalid_request");
    }

    @Test
    void aMoveBetweenTheLargestParamsFitsInAUrl() {
        app.define(rule("todos", OWN, "\"subset\": {\"title\": {\"param\": \"titles\"}}"));
        var random = new Random(1);
        Supplier<String> titles =
                () -> Stream.generate(() -> "\"" + new UUID(random.nextLong(), random.nextLong()) + "\"")
                        .limit(104)
                        .collect(Collectors.joining(","));
        var ann = app.client("ann");
        ann.sync("params", "{\"titles\":[" + titles.get() + "]}");

        ann.sync("params", "{\"titles\":[\"t\"," + titles.get() + "]}", "limit", 3);

        assertThat(ann.ids(app.todos)).hasSize(10);
    }

    private static String from(int day, int... open) {
        return "{\"from\": \"2027-01-%02d\", \"open\": %s}".formatted(day, Arrays.toString(open));
    }
}

package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7 as memberships come and go. Ann starts in projects 1 and 3; a document's project is its id divided by ten. */
@QuarkusTest
class MembershipTest extends WorkspaceFixture {
    private static final String JOIN_2 = "insert into $.members values ('ann', 2)";
    private static final String JOIN_1 = "insert into $.members values ('ann', 1)";
    private static final String LEAVE_1 = "delete from $.members where member = 'ann' and project = 1";

    private SyncClient ann;

    @BeforeEach
    void insertRows() {
        app.run("""
                insert into $.docs select id, id / 10, 'old' from unnest(array[10, 11, 12, 20, 21, 22, 30]) id;
                insert into $.members values ('ann', 1), ('ann', 3), ('bob', 2)""");
        ann = app.synced("ann");
    }

    @Test
    void joiningDeliversJustThatProjectInResumablePages() {
        app.run(JOIN_2);

        assertThat(summary(ann.page("limit", 2))).containsExactly("upsert 20", "upsert 21");
        assertThat(summary(ann.request().items())).containsExactly("upsert 22");
        assertThat(summary(ann.sync())).containsExactly("upsert 22");
    }

    @Test
    void leavingDeletesJustThatProject() {
        app.run(LEAVE_1);

        assertThat(summary(ann.sync("limit", 1))).containsExactly("delete 10", "delete 11", "delete 12");
    }

    @Test
    void leavingDeletesWhatTheUserHadAndRevealsNothingThatCameLater() {
        app.run(LEAVE_1 + "; insert into $.docs values (13, 1); update $.docs set title = 'x' where id = 13");
        app.run("insert into $.docs values (14, 1), (15, 1); update $.docs set title = 'new' where id = 10");
        app.run("delete from $.docs where id in (11, 14); update $.docs set project = 2 where id = 12");

        assertThat(summary(ann.sync("limit", 1))).containsExactlyInAnyOrder("delete 10", "delete 11", "delete 12");
    }

    @Test
    void deletesRowsThatMoveAwayWhileTheLeavingIsUnderWay() {
        app.run(LEAVE_1);
        assertThat(summary(ann.page("limit", 1))).containsExactly("delete 10");
        app.run("update $.docs set project = 2 where id = 11; insert into $.docs values (19, 1)");

        assertThat(summary(ann.sync("limit", 1))).containsExactlyInAnyOrder("delete 11", "delete 12");
    }

    @Test
    void anUpsertNeedsAccessAtItsVersionAndNow() {
        app.run("update $.docs set title = 'edited while a member' where id = 10");
        app.run("update $.docs set title = 'before joining' where id = 20; delete from $.docs where id = 21");
        app.run("update $.docs set title = 'current' where id = 20");
        app.run(LEAVE_1 + ";" + JOIN_2);

        var items = ann.sync("limit", 1);

        assertThat(items).asString().doesNotContain("while a member", "before joining");
        assertThat(summary(items)).doesNotContain("delete 21");
        assertThat(ann.ids(app.docs)).containsExactly(20, 22, 30);
    }

    @Test
    void stopsDeliveringAProjectThatTheUserLeavesHalfWay() {
        app.run(JOIN_2);
        ann.page("limit", 1);
        app.run("delete from $.members where member = 'ann' and project = 2");

        assertThat(summary(ann.sync("limit", 1))).noneMatch(item -> item.startsWith("upsert"));
        assertThat(ann.ids(app.docs)).containsExactly(10, 11, 12, 30);
    }

    @Test
    void catchesUpWithEditsMadeBetweenLeavingAndRejoining() {
        app.run(LEAVE_1);
        app.run("update $.docs set title = 'new' where id = 10; delete from $.docs where id = 11");
        app.run(JOIN_1);

        ann.sync("limit", 1);

        assertThat(ann.rows(app.docs)).isEqualTo(app.rows("select * from $.docs where project in (1, 3)"));
    }

    @Test
    void saysNothingWhenMembershipsAreRewrittenToWhatTheyWere() {
        app.run(LEAVE_1 + ";" + JOIN_1
                + "; update $.members set role = 'editor'; insert into $.members values ('cy', 1)");

        assertThat(ann.sync()).isEmpty();
    }

    @Test
    void keepsAProjectUntilTheLastRowThatGrantsItHasGone() {
        app.run("insert into $.teams values (1, 'ann', 2), (2, 'ann', 2)");
        app.define(rule("docs", """
                {"project": {"in": {"table": "$.teams", "column": "project", "where": {"team": {"claim": "sub"}}}}}"""));
        ann.sync();

        app.run("delete from $.teams where id = 1");
        assertThat(ann.sync()).isEmpty();
        app.run("insert into $.teams values (3, 'ann', 2); update $.teams set team = 'bob' where id = 2");
        assertThat(ann.sync()).isEmpty();
        app.run("delete from $.teams where id = 3");
        assertThat(summary(ann.sync())).containsExactly("delete 20", "delete 21", "delete 22");
    }

    @Test
    void reloadsWhatDependsOnATruncatedMembershipTable() {
        app.run("truncate $.members;" + JOIN_2);

        assertThat(summary(ann.sync())).containsExactly("clear " + app.docs, "upsert 20", "upsert 21", "upsert 22");
    }

    @Test
    void remembersNoMembershipThatWasErased() {
        var otherDevice = app.synced("ann");
        app.run(LEAVE_1);
        otherDevice.sync();
        var key = Map.of("member", "ann", "project", 1);
        api.post("/v1/erasures", Map.of("table", app.name + ".members", "key", key, "columns", List.of("project")))
                .ok();

        // Only the erased value could tell which rows to delete.
        assertThat(summary(ann.sync())).containsExactly("clear " + app.docs, "upsert 30");
    }

    @Test // G4, G7
    void answersNothingWhileChangesOfMembershipAreMissed() {
        try (var writer = db.begin()) {
            // The open write keeps the service from repairing the triggers.
            writer.execute(app.qualify("alter table $.members disable trigger all;" + LEAVE_1
                    + "; insert into $.docs values (13, 1); commit and chain; insert into $.members values ('cy', 1)"));

            var answer = ann.request();

            answer.assertProblem(503, "unavailable");
            assertThat(answer.body()).contains("interrupted").doesNotContain("members");
        }

        assertThat(summary(ann.sync())).containsExactly("clear " + app.docs, "upsert 30");
    }

    @Test
    void keepsARowThatAnotherBranchOfTheRuleStillGrants() {
        app.define(rule("docs", "{\"anyOf\": [" + Workspace.IN_PROJECT + ", {\"id\": {\"equals\": 11}}]}"));
        ann.sync();
        app.run(LEAVE_1);

        assertThat(summary(ann.sync())).containsExactly("delete 10", "delete 12");
    }

    @Test
    void followsMembershipThroughTwoTables() {
        // Here a member's "project" is the id of a team, and the team has the real project.
        app.run("insert into $.teams values (1, 'red', 2), (5, 'blue', 3)");
        app.define(rule("docs", """
                {"project": {"in": {"table": "$.teams", "column": "project", "where":
                  {"id": {"in": {"table": "$.members", "column": "project", "where": {"member": {"claim": "sub"}}}}}}}}"""));
        ann.sync();
        assertThat(ann.ids(app.docs)).containsExactly(20, 21, 22);

        app.run(LEAVE_1 + "; insert into $.members values ('ann', 5)");
        assertThat(summary(ann.sync())).containsExactlyInAnyOrder("delete 20", "delete 21", "delete 22", "upsert 30");

        app.run("update $.teams set project = 1 where id = 5");
        assertThat(summary(ann.sync())).containsExactlyInAnyOrder("upsert 10", "upsert 11", "upsert 12", "delete 30");
    }
}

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

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7 for writes. */
@QuarkusTest
class PushAccessTest {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private TableName docs;
    private TableName members;

    @BeforeEach
    void createTables() {
        docs = db.createTable(
                "id int primary key, owner text, title text unique, project int, note text default 'classified'");
        members = db.createTable("id serial primary key, project bigint, who text");
        db.insert(docs, 1, "ann", "mine", 1);
        db.insert(docs, 2, "bob", "private", 2);
    }

    @Test // G7
    void aLaterColumnReachesNobodyUnlessTheRuleTakesAll() {
        var todos = db.createTable("id serial primary key, owner text");
        var ann = Device.of(api, todos, Device.OWN_ROWS);
        db.execute("alter table " + todos.sql() + " add internal_cost int default 70");
        var row = ann.expect("applied", insert("'owner': 'ann'")).at("/rows/0/row");

        assertThat(row.has("internal_cost")).isFalse();
        assertThat(ann.api()
                        .get("/v1/sync", "collection", ann.collection())
                        .ok()
                        .toString())
                .contains("\"owner\"")
                .doesNotContain("internal_cost");
        ann.expect("rejected", insert("'owner': 'ann', 'internal_cost': 1"));

        ann.saveRules(api, Device.with("'columns': 'all'", Device.OWN_ROWS));
        db.execute("alter table " + todos.sql() + " add later int");
        assertThat(ann.expect("applied", insert("'owner': 'ann', 'later': 1"))
                        .at("/rows/0/row/later")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void aHiddenRowAnswersLikeAMissingOne() {
        var ann = Device.of(api, docs, OWN_ROWS);

        var hidden = ann.expect("conflict", update(2, "'title': 'x'", "'title': 'private'"));
        var missing = ann.expect("conflict", update(9, "'title': 'x'", "'title': 'private'"));
        var taken = ann.expect("conflict", insert("'id': 2, 'owner': 'ann'"));
        var forced = ann.expect("conflict", with("'force': true, 'upsert': true", update(2, "'owner': 'ann'", "")));
        var deleted = ann.expect("applied", with("'force': true", delete(2, "")));

        assertThat(hidden.path("conflict")).isEqualTo(missing.path("conflict"));
        assertThat(List.of(hidden, taken, forced, deleted).toString()).doesNotContain("bob", "private");
        assertThat(owners()).containsExactly("ann", "bob");
    }

    @Test
    void theRuleAnswersBeforeAConstraintCanDescribeOthersRows() {
        var ann = Device.of(api, docs, OWN_ROWS);

        var used = ann.expect("rejected", insert("'id': 3, 'owner': 'bob', 'title': 'private'"));
        var unused = ann.expect("rejected", insert("'id': 3, 'owner': 'bob', 'title': 'other'"));

        assertThat(used.path("problem")).isEqualTo(unused.path("problem"));
        ann.expect("rejected", update(1, "'owner': 'bob'", "'owner': 'ann'"));
        ann.expect("rejected", insert("'id': 3"));
        assertThat(owners()).containsExactly("ann", "bob");
    }

    @Test
    void hiddenColumnsAreNeitherWrittenNorShown() {
        db.execute("alter table " + docs.sql() + " add check (title <> 'bad')");
        addTrigger(
                db,
                docs,
                "trigger app before update on %s",
                "if new.title = 'raise' then raise '%', new.note; end if; return new;");
        var ann = Device.of(api, docs, """
                {'table': '@T', 'where': {'owner': {'claim': 'sub'}}, 'columns': ['title', 'project'],
                 'write': ['update'], 'writeColumns': ['title']}""");

        var answers = List.of(
                ann.expect("rejected", update(1, "'note': 'x'", "'note': 'guess'")),
                ann.expect("rejected", update(1, "'title': 'x'", "'title': 'mine', 'note': 'guess'")),
                ann.expect("rejected", update(1, "'project': 2", "'project': 1")),
                ann.expect("rejected", update(1, "'title': 'bad'", "'title': 'mine'")),
                ann.expect("rejected", update(1, "'title': 'raise'", "'title': 'mine'")),
                ann.expect("rejected", with("'force': true", delete(1, ""))),
                ann.expect("rejected", with("'upsert': true", update(5, "'title': 'x'", ""))),
                ann.expect("conflict", update(1, "'title': 'x'", "'title': 'old'")),
                ann.expect("applied", update(1, "'title': 'x'", "'title': 'mine'")));

        assertThat(answers.toString()).doesNotContain("classified", "\"ann\"");
    }

    @Test
    void checksTheRowThatADeferredTriggerLeaves() {
        addTrigger(
                db,
                docs,
                "constraint trigger app after insert on %s deferrable initially deferred",
                "update " + docs.name() + " set owner = new.title, note = 'seen' where id = new.id; return null;");
        var ann = Device.of(api, docs, OWN_ROWS);

        ann.expect("rejected", insert("'id': 3, 'owner': 'ann', 'title': 'bob'"));
        var kept = ann.expect("applied", insert("'id': 3, 'owner': 'ann', 'title': 'ann'"));

        assertThat(kept.at("/rows/0/row/note").asText()).isEqualTo("seen");
    }

    @Test
    void writeWhereNarrowsTheRowsThatMayBeWritten() {
        var ann = Device.of(
                api,
                docs,
                "{'table': '@T', 'where': 'all', 'write': ['update'], 'writeWhere': {'owner': {'claim': 'sub'}}}");

        ann.expect("rejected", update(2, "'owner': 'ann'", "'owner': 'bob'"));
        ann.expect("applied", update(1, "'title': 'x'", "'title': 'mine'"));
    }

    @Test
    void usesTheMembershipsThatStoodBeforeTheTransactionOrThatItInserted() {
        var ann = memberDevice();
        var join = on(members, insert("'project': 2, 'who': 'ann'"));
        var edit = update(2, "'title': 'x'", "'title': 'private'");

        ann.expect("conflict", edit, join);
        ann.expect("rejected", join, insert("'id': 3, 'project': 1"));
        ann.expect("applied", join, edit);

        var leave = on(members, with("'force': true", delete(db.number("select id from " + members.sql()), "")));
        ann.expect("applied", leave, insert("'id': 3, 'project': 2"));
        ann.expect("rejected", insert("'id': 4, 'project': 2"));
    }

    @Test
    void aTriggerCannotGrantTheAccessThatItsOwnRowNeeds() {
        db.execute("alter table " + docs.sql() + " alter project set default 2");
        addTrigger(
                db,
                docs,
                "trigger app before insert on %s",
                "insert into " + members.sql() + " (project, who) values (2, 'ann'); return new;");
        var ann = memberDevice();

        ann.expect("rejected", insert("'id': 3"));
        db.insert(members, 99, 2, "ann");
        ann.expect("applied", insert("'id': 3"));
    }

    @Test
    void checkDoesNotOpenARoleToOtherUsersInserts() {
        var ann = Device.of(
                api,
                docs,
                "{'table': '@T', 'where': {'claims': {'role': 'manager'}}, 'write': ['insert'], 'check': 'all'}");

        ann.expect("rejected", insert("'id': 3"));
        ann.as(api.asUser("meg", Map.of("role", List.of("staff", "manager")))).expect("applied", insert("'id': 3"));
    }

    @Test
    void aLaterRuleCannotWriteARowThatAnEarlierOneDecides() {
        var ann = Device.of(
                api, docs, "{'table': '@T', 'where': {'project': {'lte': 1}}, 'columns': ['owner']}, " + OWN_ROWS);

        ann.expect("rejected", update(1, "'title': 'x'", "'title': 'mine'"));
        ann.expect("rejected", insert("'id': 3, 'owner': 'ann', 'project': 1"));
        ann.expect("applied", insert("'id': 3, 'owner': 'ann', 'project': 2"));
        var moved = ann.expect("applied", update(3, "'project': 0", "'project': 2"));

        assertThat(moved.at("/rows/0/row")).hasToString("{\"id\":3,\"owner\":\"ann\"}");
    }

    @Test
    void aSubsetDoesNotLimitWrites() {
        var ann = Device.of(api, docs, with("'subset': {'project': {'param': 'open'}}", OWN_ROWS));

        var result = ann.expect("applied", update(1, "'title': 'x'", "'title': 'mine'"));

        assertThat(result.at("/rows/0/row/title").asText()).isEqualTo("x");
    }

    @Test
    void aRuleMayAskThatAValueIsNotInASet() {
        db.insert(members, 1, 2, "ann");
        api.track(members);
        var ann = Device.of(api, docs, """
                {'table': '@T', 'write': ['insert', 'update'], 'where':
                  {'project': {'not': {'in': {'table': '%s', 'column': 'project', 'where': {'who': {'claim': 'sub'}}}}}}}""".formatted(members));

        ann.expect("rejected", insert("'id': 3, 'project': 2"));
        ann.expect("rejected", insert("'id': 3"));
        ann.expect("conflict", insert("'id': 3, 'project': 3"), update(2, "'title': 'x'", "'title': 'private'"));
        ann.expect("applied", insert("'id': 3, 'project': 3"), update(1, "'title': 'x'", "'title': 'mine'"));
    }

    @Test
    void aKeyThatADefaultGivesIsStillLookedUp() {
        var profiles = db.createTable("id text primary key default current_setting('tidemark.actor')");
        db.insert(members, 1, 2, "ann");
        api.track(members);
        var ann = Device.of(api, profiles, """
                {'table': '@T', 'write': ['insert'],
                 'where': {'id': {'not': {'in': {'table': '%s', 'column': 'who', 'where': 'all'}}}}}""".formatted(members));

        ann.expect("rejected", insert(""));
        ann.as(api.asUser("bob")).expect("applied", insert(""));
    }

    @Test
    void aRepeatShowsOnlyWhatTheUserMayStillSee() {
        var ann = Device.of(api, docs, OWN_ROWS);
        var edit = transaction("t1", update(1, "'title': 'x'", "'title': 'mine'"));
        assertThat(ann.push(edit).toString()).contains("classified");

        ann.saveRules(api, with("'columns': ['title']", OWN_ROWS));
        assertThat(ann.push(edit).get(0).at("/rows/0/row")).hasToString("{\"id\":1,\"title\":\"x\"}");

        db.execute("update " + docs.sql() + " set owner = 'bob'");
        var repeat = ann.push(edit).get(0);
        assertThat(repeat.path("status").asText()).isEqualTo("applied");
        assertThat(repeat.at("/rows/0/row").isNull()).isTrue();
    }

    @Test
    void aRuleFollowsARenameAndClosesWhenItsColumnGoes() {
        var ann = Device.of(api, docs, OWN_ROWS);

        db.execute("alter table %1$s rename owner to author; alter table %1$s add owner text".formatted(docs.sql()));
        ann.expect("rejected", insert("'id': 3, 'author': 'bob', 'owner': 'ann'"));
        ann.expect("applied", insert("'id': 3, 'author': 'ann'"));

        db.execute("alter table %1$s drop author; alter table %1$s add author text".formatted(docs.sql()));
        ann.expect("rejected", insert("'id': 4, 'author': 'ann', 'owner': 'ann'"));
    }

    private Device memberDevice() {
        api.track(members);
        return Device.of(api, docs, """
                {'table': '@T', 'write': ['insert', 'update'],
                 'where': {'project': {'in': {'table': '%1$s', 'column': 'project', 'where': {'who': {'claim': 'sub'}}}}}},
                {'table': '%1$s', 'where': 'all', 'write': ['insert', 'delete'],
                 'writeColumns': ['project', 'who'], 'writeWhere': {'who': {'claim': 'sub'}}}""".formatted(members));
    }

    private List<String> owners() {
        return db.strings("select owner from " + docs.sql() + " order by id");
    }
}

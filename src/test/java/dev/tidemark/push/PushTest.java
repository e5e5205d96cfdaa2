package dev.tidemark.push;

import static dev.tidemark.push.Device.delete;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.on;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.update;
import static dev.tidemark.push.Device.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PushTest extends PushFixture {
    @Test
    void returnsTheStoredRowAndLogsTheUserAtOrBeforeTheVersion() {
        var reader = api.readerFromNow("table", todos);

        var result = ann.expect("applied", insert("'owner': 'ann', 'title': 'milk', 'price': 5"));

        assertThat(result.path("rows")).containsExactly(TestJson.parse(ann.json("""
                {'mutation': 0, 'table': '@T', 'key': {'id': 100},
                 'row': {'id': 100, 'owner': 'ann', 'title': 'milk', 'done': false, 'price': '5.00', 'size': 4},
                 'changed': ['id', 'owner', 'title', 'done', 'price', 'size']}""")));
        assertThat(reader.poll()).singleElement().satisfies(entry -> {
            assertThat(entry.path("actor").asText()).isEqualTo("ann");
            assertThat(entry.path("after")).isEqualTo(result.at("/rows/0/row"));
            assertThat(entry.path("version").asLong())
                    .isLessThanOrEqualTo(result.path("version").asLong());
        });
    }

    @Test // G8
    void appliesARepeatOnceAndHasNoConflictWithItself() {
        var create = transaction("t1", insert("'owner': 'ann', 'title': 'milk', 'price': 5"));
        var first = ann.push(create);

        assertThat(ann.push(transaction("t1", insert("'price':5,'title':'milk','owner':'ann'"))))
                .isEqualTo(first);
        ann.expect("applied", update(100, "'price': 6", "'price': 5"));

        assertThat(ann.push(create)).isEqualTo(first);
        assertThat(column("price")).containsExactly("6.00");
    }

    @Test // G8
    void keepsIdsApartByBodyUserAndDevice() {
        var create = transaction("t1", insert("'owner': 'ann'"));

        assertThat(ann.statuses(create, create, transaction("t1", insert("'owner': 'ann', 'done': true"))))
                .containsExactly("applied", "applied", "rejected");
        ann.as(api.asUser("bob")).push(transaction("t1", insert("'owner': 'bob'")));
        new Device(ann.api(), ann.collection(), todos, "tablet").push(create);

        assertThat(column("owner")).containsExactly("ann", "bob", "ann");
    }

    @Test // G8
    void mergesByColumn() {
        db.insert(todos, 1, "ann", "theirs");

        ann.expect("applied", update(1, "'done': true", "'done': false"));
        ann.expect("applied", update(1, "'title': 'theirs'", "'title': 'old'"));
        ann.expect("conflict", update(1, "'title': 'mine', 'done': false", "'title': 'old', 'done': true"));
        assertThat(column("title || done")).containsExactly("theirstrue");

        ann.expect("applied", with("'force': true", update(1, "'title': 'mine'", "")));
        assertThat(column("title || done")).containsExactly("minetrue");
    }

    @Test // G8
    void deletesOnlyWhatTheAuthorSaw() {
        db.insert(todos, 1, "ann", "theirs");

        ann.expect("conflict", delete(1, "'owner': 'ann', 'title': 'old', 'done': false"));
        ann.expect("conflict", delete(1, "'owner': 'ann', 'done': false"));
        ann.expect("applied", delete(1, "'id': 1, 'owner': 'ann', 'title': 'theirs', 'done': false"));

        assertThat(column("id")).isEmpty();
    }

    @Test
    void namesTheKindOfConflict() {
        db.insert(todos, 1, "ann", "first");

        var exists = ann.expect("conflict", insert("'id': 2, 'owner': 'ann'"), insert("'id': 1, 'owner': 'ann'"));
        var missing = ann.expect("conflict", update(2, "'done': true", "'done': false"));

        assertThat(exists.at("/conflict/type").asText()).isEqualTo("exists");
        assertThat(exists.at("/conflict/mutation").asInt()).isEqualTo(1);
        assertThat(exists.at("/rows/0/row/title").asText()).isEqualTo("first");
        assertThat(missing.at("/conflict/type").asText()).isEqualTo("missing");
    }

    @Test
    void oneFailureBlocksOnlyWhatDependsOnIt() {
        var results = ann.push(
                transaction("unknown", "{'table': '@T', 'op': 'delete', 'key': {'id': 9}}"),
                transaction("bad", insert("'id': 1, 'owner': 'ann'"), insert("'id': 2, 'owner': 'ann', 'title': ''")),
                transaction("good", insert("'id': 3, 'owner': 'ann'")),
                with("'dependsOn': ['good', 'bad']", transaction("child", insert("'id': 4, 'owner': 'ann'"))));

        assertThat(results)
                .extracting(result -> result.path("status").asText())
                .containsExactly("applied", "rejected", "applied", "skipped");
        assertThat(results.get(1).path("constraint").asText()).isEqualTo("has_title");
        assertThat(ann.statuses(with("'dependsOn': ['good']", transaction("later", insert("'id': 5, 'owner': 'ann'")))))
                .containsExactly("applied");
        assertThat(column("id")).containsExactly("3", "5");
    }

    @Test
    void aPassingFailureHoldsBackAllLaterTransactions() {
        trigger("before insert", "if new.id = 2 then raise deadlock_detected; end if; return new;");

        assertThat(ann.statuses(IntStream.of(1, 2, 3)
                        .mapToObj(id -> transaction("t" + id, insert("'owner': 'ann', 'id': " + id)))
                        .toArray(String[]::new)))
                .containsExactly("applied", "retry", "retry");
        assertThat(column("id")).containsExactly("1");
    }

    @Test
    void workWaitsForAFaultyTriggerToBeMended() {
        var work = transaction("t1", insert("'owner': 'ann'"));
        trigger("before insert", "delete from no_such_table; return new;");
        assertThat(ann.statuses(work)).containsExactly("retry");

        db.execute("drop trigger app on " + todos.sql());
        assertThat(ann.statuses(work)).containsExactly("applied");
    }

    @Test
    void hasNoConflictWithWhatItsOwnWritesTriggered() {
        trigger(
                "before insert or update",
                "new.title := lower(new.title); new.price := coalesce(new.price, 0) + 1; return new;");
        var create = transaction("t1", insert("'id': 1, 'owner': 'ann', 'title': 'A'"));
        ann.push(create);

        assertThat(ann.statuses(
                        create,
                        transaction("t2", update(1, "'title': 'B'", "'title': 'A'")),
                        transaction("stale", update(1, "'title': 'C'", "'title': 'A'")),
                        transaction("t3", delete(1, "'owner': 'ann', 'title': 'B'"))))
                .containsExactly("applied", "applied", "conflict", "applied");
    }

    @Test
    void checksDeferredConstraintsAtTheEnd() {
        db.execute("alter table %1$s add parent int constraint has_parent references %1$s deferrable initially deferred"
                .formatted(todos.sql()));
        ann.saveRules(api, with("'writeColumns': ['id', 'owner', 'parent']", Device.OWN_ROWS));

        ann.expect("applied", insert("'id': 1, 'owner': 'ann', 'parent': 2"), insert("'id': 2, 'owner': 'ann'"));
        var orphan = ann.expect("rejected", insert("'id': 3, 'owner': 'ann', 'parent': 9"));

        assertThat(orphan.path("constraint").asText()).isEqualTo("has_parent");
    }

    @Test
    void followsARowThroughItsOwnTransactionAndAKeyChange() {
        var result = ann.expect(
                "applied",
                insert("'id': 1, 'owner': 'ann'"),
                update(1, "'id': 2, 'title': 'moved'", "'title': null"),
                with("'upsert': true", update(3, "'owner': 'ann'", "")),
                with("'upsert': true", update(3, "'title': 'again'", "")));

        assertThat(result.at("/rows/1/key/id").asInt()).isEqualTo(2);
        assertThat(column("id || title")).containsExactly("2moved", "3again");
    }

    @Test
    void rejectsABadMutationByItsCauseAndAppliesNothingOfItsTransaction() {
        db.insert(todos, 1, "ann", "a");
        Map.ofEntries(
                        Map.entry(insert("'owner': 'ann', 'done': 'yes'"), "done"),
                        Map.entry(insert("'owner': 'ann', 'title': 'far too long'"), "too long"),
                        Map.entry(insert("'owner': 'ann', 'title': '\\ud800'"), "surrogate"),
                        Map.entry(insert("'owner': 'ann', 'price': 1e9"), "range"),
                        Map.entry(insert("'owner': 'ann', 'size': 1"), "generated"),
                        Map.entry(insert("'owner': 'ann', 'colour': 1"), "no column"),
                        Map.entry(insert(""), "column is owner"),
                        Map.entry(with("'key': {'id': 7}", insert("'id': 8, 'owner': 'ann'")), "different keys"),
                        Map.entry(update(1, "'title': 'b'", ""), "'base' lacks"),
                        Map.entry(update(1, "", ""), "no 'values'"),
                        Map.entry(update(1.5, "'done': true", "'done': false"), "whole number"),
                        Map.entry(delete("null", ""), "not a key"),
                        Map.entry(on(new TableName("tidemark", "api_key"), delete(1, "")), "no access"))
                .forEach((bad, cause) -> assertThat(ann.expect("rejected", insert("'owner': 'ann'"), bad)
                                .at("/problem/detail")
                                .asText())
                        .contains(cause));

        assertThat(column("title")).containsExactly("a");
    }

    @Test
    void refusesAMalformedOrOversizedRequestWhole() {
        var good = transaction("t1", insert("'owner': 'ann'"));

        ann.api().post("/v1/push", null).assertProblem(400, "invalid_request");
        Stream.of(
                        "null",
                        "{'mutations': []}",
                        "{'id': 't2'}",
                        transaction("t2", "{'table': '@T', 'op': 'merge'}"),
                        transaction("t2", "{'table': '@T', 'op': 'insert', 'values': []}"),
                        transaction("t2", insert("'owner': 'ann', 'owner': 'bob'")))
                .forEach(bad -> ann.send(good, bad).assertProblem(400, "invalid_request"));
        ann.send(Collections.nCopies(1001, good).toArray(String[]::new)).assertProblem(413, "too_large");
        ann.send(transaction("t2", Collections.nCopies(10_001, insert("")).toArray(String[]::new)))
                .assertProblem(413, "too_large");
        new Device(ann.api(), "absent", todos, "phone").send(good).assertProblem(404, "not_found");
        ann.as(api.withNewKey("{\"role\": \"auditor\"}")).send(good).assertProblem(403, "forbidden");

        assertThat(column("id")).isEmpty();
    }
}

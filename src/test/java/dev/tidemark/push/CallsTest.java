package dev.tidemark.push;

import static dev.tidemark.push.Device.OWN_ROWS;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestResponse;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class CallsTest extends PushFixture {
    private final String function = TestDatabase.uniqueName("f");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (n int8) returns int8 return n + 1                              | 'n': 9007199254740992 | '9007199254740993'
            (c char(3), d int default 2) returns text return repeat(c, d)   | 'c': 'abc'            | 'abcabc'
            (at timestamptz) returns timestamptz return at                  | 'at': '2027-01-02T09:30:00+09:00' | '2027-01-02T00:30:00Z'
            (tags text[], doc jsonb) returns jsonb return doc -> tags[1]    | 'tags': ['a'], 'doc': {'a': [1]} | [1]
            (t text) returns text return t                                  | 't': null             | null
            (out a int, b bool, out c bool) language sql as $$select 1, b$$ | 'b': true             | {'a':1,'c':true}
            (n int) returns table (a int, b text) begin atomic select g, null from generate_series(1, n) g; end | 'n': 2 | [{'a':1,'b':null},{'a':2,'b':null}]
            () returns void begin atomic end                                | ``                    | null
            """)
    void takesAndGivesValuesInTheFormsOfRows(String definition, String args, String expected) {
        list(definition);
        var work = transaction("t1", call(args));

        var result = ann.push(work).get(0);

        assertThat(result.at("/calls/0/result")).as("%s", result).isEqualTo(TestJson.parse(ann.json(expected)));
        assertThat(ann.push(work)).containsExactly(result);
    }

    @Test // G8
    void aCallIsPartOfItsTransactionAndAppliesOnce() {
        list(
                "(title text) returns void begin atomic insert into %s (owner, title) values (current_setting('tidemark.actor'), title); end"
                        .formatted(todos.sql()));
        var good = transaction("good", call("'title': 'once'"));

        assertThat(ann.statuses(
                        transaction("bad", call("'title': 'undone'"), insert("'owner': 'bob'")),
                        good,
                        good,
                        transaction("good", call("'title': 'other'"))))
                .containsExactly("rejected", "applied", "applied", "rejected");
        assertThat(column("owner || title")).containsExactly("annonce");
    }

    @Test // G7
    void aCallDoesNotExcuseARowThatATriggerTookOutOfItsRule() {
        list("() returns int return 1");
        trigger("after insert", "update " + todos.sql() + " set owner = 'bob'; return null;");

        ann.expect("rejected", insert("'owner': 'ann'"), call(""));
    }

    @Test
    void namesABadArgumentOrFunction() {
        db.execute("create function " + function + "(a int, b int) returns int return 2");
        assertThat(problem(call("'a': 1, 'b': 1"))).contains("does not let devices call");
        list("(a int) returns setof int begin atomic select generate_series(1, a); end");

        assertThat(ann.expect("applied", call("'a': 1, 'b': 1"))
                        .at("/calls/0/result")
                        .asInt())
                .isEqualTo(2);
        assertThat(problem(call("'a': 1, 'x) --': 1"))).contains("no argument \"x) --\"");
        assertThat(problem(call(""))).contains("needs the argument \"a\"");
        assertThat(problem(call("'a': 'one'"))).contains("\"a\"", "whole number");
        assertThat(problem(call("'a': 1001"))).contains("more than 1000 rows");
        assertThat(problem(with("'values': {'a': 1}", call("")))).contains("A call has only");
    }

    @Test
    void onlyTheMessageOfTm400ReachesTheDevice() {
        list(
                "(code text) returns void language plpgsql as $$ begin raise 'Too late, ann.' using errcode = code; end $$");

        assertThat(problem(call("'code': 'TM400'"))).isEqualTo("Too late, ann.");
        assertThat(problem(call("'code': 'P0001'"))).doesNotContain("Too late");
    }

    @Test
    void aListedFunctionMustExistAndItsCallsWaitWhileItDoesNot() {
        db.execute("create function " + function + "(int) returns int return 1");
        save("'functions': ['" + function + "']").assertProblem(409, "conflict");
        save("'functions': ['pg_catalog.pg_sleep']").assertProblem(400, "invalid_request");
        save("'runAs': 'nobody at all'").assertProblem(409, "conflict");
        list("() returns int return 1");

        db.execute("drop function " + function + "()");
        ann.expect("retry", call(""));
        assertThat(api.get("/v1/collections/" + ann.collection())
                        .ok()
                        .at("/warnings/0")
                        .asText())
                .contains(function);
    }

    @Test
    void anErasureTakesWhatACallReturned() {
        db.insert(todos, 1, "ann", "personal");
        list("() returns text return (select title from " + todos.sql() + ")");
        var work = transaction("t1", call(""));
        assertThat(ann.push(work).toString()).contains("personal");

        api.post("/v1/erasures", ann.json("{'table': '@T', 'key': {'id': 1}, 'columns': ['title']}"))
                .ok();

        assertThat(ann.push(work).toString()).contains("applied").doesNotContain("personal");
    }

    private void list(String definition) {
        db.execute("create function " + function + definition);
        save("'functions': ['" + function + "']").ok();
    }

    private TestResponse save(String members) {
        return api.put(
                "/v1/collections/" + ann.collection(), ann.json("{'tables': [" + OWN_ROWS + "], " + members + "}"));
    }

    private String call(String args) {
        return "{'op': 'call', 'function': '" + function + "', 'args': {" + args + "}}";
    }

    private String problem(String mutation) {
        return ann.expect("rejected", mutation).at("/problem/detail").asText();
    }
}

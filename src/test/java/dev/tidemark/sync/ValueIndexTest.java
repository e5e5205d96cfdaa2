package dev.tidemark.sync;

import static dev.tidemark.sync.Workspace.IN_PROJECT;
import static dev.tidemark.sync.Workspace.OWN;
import static dev.tidemark.sync.Workspace.rule;
import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.log.Position;
import dev.tidemark.rules.CollectionCache;
import dev.tidemark.sync.source.GrowingMap;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.sync.source.Sources;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pulls that find their changes through the index of values. Others' rows have ids from 1000. */
@QuarkusTest
class ValueIndexTest extends WorkspaceFixture {
    private static final String OTHERS =
            "insert into $.todos select n, 'user ' || n % 50 from generate_series(1000, 1299) n";

    @Inject
    TinyTail tail;

    @Inject
    Sources.Services services;

    @Inject
    CollectionCache collections;

    @BeforeEach
    void shrinkTail() {
        tail.shrink();
    }

    @AfterEach
    void restoreTail() {
        tail.restore();
    }

    @Test
    void aReaderGetsOnlyTheEntriesWithItsValueFromTheDatabaseAndFromMemory() {
        long start = version();
        app.run("insert into $.todos values (1, 'ann');" + OTHERS + "; update $.todos set owner = 'bob' where id = 1");

        // Nothing here asks for the index to be built.
        await().until(() -> !hashes().isEmpty());
        assertThat(entriesRead("ann", start)).isEqualTo(2);

        tail.restore();
        start = version();
        app.run("update $.todos set title = 'x'");
        assertThat(entriesRead("bob", start)).isEqualTo(1);
    }

    @Test
    void aMemberOfNothingReadsNoneOfTheOthersEntriesAndStillGetsWhatItJoins() {
        app.define(rule("docs", IN_PROJECT));
        var ann = app.synced("ann");
        long start = version();
        writeAndIndex("insert into $.docs values (10, 1);" + OTHERS);

        assertThat(entriesRead(Interest.noRow(), start)).isZero();
        assertThat(ann.sync()).isEmpty();

        writeAndIndex("insert into $.members values ('ann', 1); update $.todos set title = 'x'");
        assertThat(summary(ann.sync())).containsExactly("upsert 10");
    }

    @Test
    void aRowThatMovesLeavesOneOwnerAndReachesTheOther() {
        app.run("insert into $.todos values (1, 'ann'), (2, 'ann')");
        var ann = app.synced("ann");
        var bob = app.synced("bob");
        var cy = app.synced("cy");
        for (String change :
                List.of("owner = 'cy' where id = 1", "owner = 'bob' where id = 1", "owner = null where id = 2")) {
            writeAndIndex("update $.todos set " + change);
        }
        writeAndIndex(OTHERS);

        assertThat(summary(ann.sync("limit", 1))).containsExactly("delete 1", "delete 2");
        assertThat(summary(bob.sync())).containsExactly("upsert 1");
        assertThat(cy.sync()).isEmpty();
    }

    @Test
    void pagesGoThroughManyBlocksAndThroughManyValues() {
        app.run("insert into $.members select 'ann', n from generate_series(1, 300) n");
        var ann = app.synced("ann");
        for (int id = 1; id <= 12; id++) {
            writeAndIndex(
                    "insert into $.todos values (%1$d, 'ann'); insert into $.docs values (%1$d, %1$d)".formatted(id));
        }
        writeAndIndex("insert into $.docs select n, n from generate_series(1000, 9999) n;"
                + "insert into $.docs values (13, 300); update $.docs set title = 'x' where id = 1");
        writeAndIndex("insert into $.todos values (13, 'ann')");

        assertThat(ann.request().items()).hasSize(26);
        ann.sync("limit", 5);

        assertThat(ann.ids(app.todos)).hasSize(13);
        assertThat(ann.rows(app.docs)).isEqualTo(app.rows("select * from $.docs where id < 1000"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'owner': {'equals': null}}                                        | owner is null                 | false
            {'anyOf': [{'owner': {'claim': 'sub'}}, {'title': {'equals': 'b'}}]} | owner = 'ann' or title = 'b'  | false
            {'owner': {'claim': 'sub'}, 'title': {'gte': 'b'}}                 | owner = 'ann' and title >= 'b' | false
            {'anyOf': [{'owner': {'claim': 'sub'}}, {'id': {'lt': 3}}]}        | owner = 'ann' or id < 3       | true
            {'owner': {'not': {'claim': 'sub'}}}                               | owner <> 'ann'                | true
            {'owner': {'not': {'in': {'table': '$.members', 'column': 'member', 'where': 'all'}}}} | owner <> 'bob' | true
            {'owner': {'claim': 'sub'}, 'exists': {'table': '$.members', 'where': {'project': {'equals': 1}}}} | owner = 'ann' | false
            """)
    void everyKindOfConditionGetsItsRowsAndOneThatCannotUseTheIndexIsNamed(String where, String sql, boolean named) {
        app.define(rule("todos", where.replace('\'', '"')));
        app.run("""
                insert into $.members values ('bob', 1);
                insert into $.todos select n, (array['ann', 'bob', null])[n % 3 + 1], 'a' from generate_series(1, 12) n""");
        var ann = app.synced("ann");

        writeAndIndex("update $.todos set title = 'b' where id % 2 = 0; delete from $.todos where id < 3");
        writeAndIndex("update $.todos set owner = (array['ann', 'cy', null, 'bob'])[id % 4 + 1] where id > 5");
        writeAndIndex("insert into $.docs select generate_series(1, 20)");
        ann.sync("limit", 2);

        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select * from $.todos where " + sql));
        var warnings = api.get("/v1/collections/" + app.name).ok().path("warnings");
        assertThat(warnings.toString().contains("cannot find changes by value")).isEqualTo(named);
    }

    @Test
    void aColumnIsIndexedFromItsPastWhenARuleTestsItAndDroppedWhenNoneDoes() {
        app.define(rule("docs", IN_PROJECT));
        long start = version();
        writeAndIndex("insert into $.todos values (1, 'ann');" + OTHERS);
        assertThat(hashes()).isEmpty();

        app.define(rule("todos", OWN));
        await().until(() -> !hashes().isEmpty());
        assertThat(entriesRead("ann", start)).isEqualTo(1);

        app.define(rule("todos", "\"all\""));
        await().until(() -> hashes().isEmpty());
    }

    @Test
    void followsARenameAndAWiderType() {
        app.run("insert into $.members values ('ann', 1)");
        var ann = app.synced("ann");
        writeAndIndex("insert into $.todos values (1, 'ann'); insert into $.docs values (10, 1), (20, 2);" + OTHERS);
        app.run("alter table $.todos rename owner to keeper; alter table $.todos add owner text");
        writeAndIndex("insert into $.todos (id, keeper, owner) values (2, 'ann', 'bob'), (3, 'bob', 'ann')");
        app.run("alter table $.todos alter keeper type varchar");
        writeAndIndex("insert into $.todos values (4, 'ann'); update $.todos set title = 'x' where id >= 1000");

        var items = ann.sync("features", "alter");

        assertThat(summary(items)).noneMatch(item -> item.startsWith("clear"));
        assertThat(ann.ids(app.todos)).containsExactly(1, 2, 4);
        assertThat(ann.ids(app.docs)).containsExactly(10);
    }

    @Test
    void anErasedValueLeavesTheIndexWithTheErasureAndItsOwnerStillLosesTheRow() {
        app.run("insert into $.todos values (1, 'ann')");
        var ann = app.synced("ann");
        var bob = app.synced("bob");
        writeAndIndex("delete from $.todos; insert into $.todos values (2, 'bob')");
        var before = hashes();

        api.post("/v1/erasures", Map.of("table", app.todos, "key", Map.of("id", 1), "columns", List.of("owner")))
                .ok();

        var gone = new ArrayList<>(before);
        gone.removeAll(hashes());
        assertThat(gone).isNotEmpty();
        assertThat(summary(bob.request().items())).contains("upsert 2");
        tail.indexAll();
        assertThat(hashes())
                .containsAnyElementsOf(before)
                .filteredOn(before::contains)
                .hasSize(before.size() - 1);
        ann.sync();
        bob.sync();
        assertThat(ann.ids(app.todos)).isEmpty();
        assertThat(bob.ids(app.todos)).containsExactly(2);
    }

    @Test // G4
    void aPurgeTakesItsValuesAndExpiresTheTokensBeforeIt() {
        var early = app.synced("ann");
        writeAndIndex("insert into $.todos values (1, 'ann');" + OTHERS);
        var late = app.synced("ann");
        api.track(app.todos, Map.of("retention", "PT0.001S"));

        api.post("/v1/retention/run", null).ok();

        assertThat(hashes()).isEmpty();
        api.track(app.todos, Map.of("retention", "P1D"));
        writeAndIndex("insert into $.todos values (2, 'ann')");
        early.request().assertProblem(410, "token_expired");
        assertThat(summary(late.sync())).containsExactly("upsert 2");
    }

    @Test
    void pullsDoWithoutAnEmptiedIndexAndSeveralBuildersMakeItOnce() {
        var ann = app.synced("ann");
        long start = version();
        writeAndIndex("insert into $.todos values (1, 'ann');" + OTHERS);
        var before = hashes();

        db.execute("truncate tidemark.value_index");
        assertThat(summary(ann.sync())).containsExactly("upsert 1");
        var other = CompletableFuture.runAsync(tail::indexAll);
        tail.indexAll();
        other.join();

        assertThat(hashes()).isEqualTo(before);
        assertThat(entriesRead("ann", start)).isEqualTo(1);
    }

    private void writeAndIndex(String sql) {
        app.run(sql);
        tail.indexAll();
    }

    private long version() {
        return services.recent()
                .upTo(services.sealer().awaitFresh())
                .join()
                .head()
                .version();
    }

    private int todosId() {
        return (int)
                db.number("select table_id from tidemark.table_state where relation = ?::regclass", app.todos.sql());
    }

    /** Of the values that the index has for the to-dos. */
    private List<String> hashes() {
        return db.strings("""
                select distinct hash::text from tidemark.value_index
                 where hash <> 0 and column_key in (select column_key from tidemark.value_index where table_id = ?)
                 order by 1""", todosId());
    }

    private int entriesRead(String owner, long afterVersion) {
        int tableId = todosId();
        var column = collections.await(services.sealer().awaitFresh()).topicColumns().values().stream()
                .filter(indexed -> indexed.tableId() == tableId)
                .findFirst()
                .orElseThrow();
        return entriesRead(new Interest.Topic(column, GrowingMap.ofKeys(Set.of(owner))), afterVersion);
    }

    private int entriesRead(Interest inTodos, long afterVersion) {
        var sources = new Sources(
                services, services.recent().upTo(services.sealer().awaitFresh()).join(), 0);
        var read = new ArrayList<>();
        sources.entries(Map.of(todosId(), inTodos), Position.endOf(afterVersion), sources.end(), read::add);
        return read.size();
    }
}

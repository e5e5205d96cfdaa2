package dev.tidemark.push;

import static dev.tidemark.push.Device.insert;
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
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class CountersTest {
    private static final String ALL_ROWS = "{'table': '@T', 'where': 'all', 'write': ['insert', 'update', 'delete']}";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    private TableName parts;
    private Device ann;

    @BeforeEach
    void createTable() {
        parts = db.createTable(
                "id int primary key, stock int constraint in_stock check (stock >= 0), price numeric(6,2), name text");
        db.insert(parts, 1, 10);
        ann = Device.of(api, parts, ALL_ROWS);
    }

    @Test // G8
    void threeDevicesThatEachTakeOneLeaveSeven() {
        var take = transaction("t1", add("'stock': -1"));

        Stream.of("ann", "bob", "cy", "ann", "bob")
                .parallel()
                .forEach(user ->
                        assertThat(ann.as(api.asUser(user)).statuses(take)).containsExactly("applied"));

        assertThat(stock()).isEqualTo(7);
        assertThat(ann.statuses(transaction("t1", add("'stock': -2")))).containsExactly("rejected");
    }

    @Test // G8
    void withoutAddTwoOfThemConflict() {
        var take = transaction("t1", update(1, "'stock': 9", "'stock': 10"));

        assertThat(Stream.of("ann", "bob", "cy").flatMap(user -> ann.as(api.asUser(user)).statuses(take).stream()))
                .containsExactly("applied", "conflict", "conflict");
    }

    @Test // G8
    void aSumDoesNotHideOtherUsersChangesFromALaterOverwrite() {
        db.execute("update " + parts.sql() + " set stock = 5");

        assertThat(ann.statuses(
                        transaction("t1", add("'stock': -1")),
                        transaction("t2", update(1, "'stock': 20", "'stock': 9"))))
                .containsExactly("applied", "conflict");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int2          | 30000               | -40000                   | -10000
            int4          | null                | 3                        | 3
            int8          | 9007199254740992    | 1                        | 9007199254740993
            int8          | -1                  | '9007199254740994'       | 9007199254740993
            numeric       | 1e20                | 0.00000000000000000001   | 100000000000000000000.00000000000000000001
            numeric(6,2)  | 0.10                | '0.200'                  | 0.30
            float4        | 0.1                 | 0.2                      | 0.3
            float8        | 0.30000000000000004 | 0                        | 0.30000000000000004
            money         | 1.25                | -2.5                     | -1.25
            """)
    void addsExactlyToEveryNumberType(String type, String start, String amount, String sum) {
        var table = db.createTable("id int primary key, n " + type);
        db.execute("insert into " + table.sql() + " values (1, " + start + ")");

        var result = Device.of(api, table, ALL_ROWS).expect("applied", add("'n': " + amount));

        assertThat(result.at("/rows/0/row/n").asText()).isEqualTo(sum);
    }

    @Test
    void aSumMustMeetConstraintsAndCheck() {
        assertThat(ann.expect("rejected", add("'stock': -11"))
                        .path("constraint")
                        .asText())
                .isEqualTo("in_stock");
        ann.expect("rejected", add("'stock': 2147483647"));
        ann.saveRules(api, with("'check': {'stock': {'gte': 2}}", ALL_ROWS));

        ann.expect("rejected", add("'stock': -9"));
        ann.expect("applied", add("'stock': -8"));
        assertThat(stock()).isEqualTo(2);
    }

    @Test
    void anUpsertStartsACounterAtTheAmount() {
        var count = "{'table': '@T', 'op': 'update', 'upsert': true, 'key': {'id': 2}, 'add': {'stock': 4}}";

        ann.expect("applied", count);
        assertThat(ann.expect("applied", count).at("/rows/0/row/stock").asInt()).isEqualTo(8);
    }

    @Test
    void namesAnAmountThatCannotBeAddedExactly() {
        Map.of(
                        add("'stock': 0.5"), "amount for " + parts + ".stock",
                        add("'price': 0.001"), "more decimals",
                        add("'price': 'NaN'"), "finite",
                        add("'stock': null"), "finite",
                        add("'name': 1"), "needs a number",
                        with("'add': {'stock': 1}", update(1, "'stock': 1", "'stock': 10")), "more than one",
                        with("'add': {'stock': 1}", insert("'id': 2")), "Only an update")
                .forEach((bad, cause) -> assertThat(ann.expect("rejected", add("'stock': 1"), bad)
                                .at("/problem/detail")
                                .asText())
                        .contains(cause));
        assertThat(stock()).isEqualTo(10);
    }

    @Test // G8
    void anUpsertAddsToARowThatAnotherWriterStartsAtTheSameMoment() {
        var count = "{'table': '@T', 'op': 'update', 'upsert': true, 'key': {'id': 2}, 'add': {'stock': 4}}";
        CompletableFuture<List<String>> statuses;
        try (var other = db.begin()) {
            other.execute("insert into " + parts.sql() + " values (2, 1)");
            statuses = CompletableFuture.supplyAsync(() -> ann.statuses(transaction("t1", count)));
            Device.awaitBlocked(db, 1);
            other.commit();
        }

        assertThat(statuses.join()).containsExactly("applied");
        assertThat(db.number("select stock from " + parts.sql() + " where id = 2"))
                .isEqualTo(5);
    }

    private long stock() {
        return db.number("select stock from " + parts.sql() + " where id = 1");
    }

    private static String add(String amounts) {
        return "{'table': '@T', 'op': 'update', 'key': {'id': 1}, 'add': {" + amounts + "}}";
    }
}

package dev.tidemark.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.TableName;
import dev.tidemark.rows.LiveRows;
import dev.tidemark.rows.RowQuery;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.value.json.JsonRow;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** G7: a rule admits the same rows in PostgreSQL, for a first load, and in memory, for changes. */
@QuarkusTest
class ConditionTest {
    private static final Map<String, Object> CLAIMS = Map.of(
            "sub", "a\"b",
            "word", "x' or true --",
            "list", List.of("ab ", 5, "7.0", true, "sad", "", "\0", Map.of()),
            "big", "99999999999",
            "app", Map.of("org", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"));

    private static TableName table;

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Inject
    Sealer sealer;

    @Inject
    CollectionCache collections;

    @Inject
    LiveRows live;

    @BeforeEach
    void createRowsOnce() {
        if (table != null) {
            return;
        }
        var schema = db.createSchema();
        db.execute(
                "create type %1$s.mood as enum ('sad', 'ok'); create domain %1$s.word as varchar(3)".formatted(schema));
        table = db.createTable(
                "id int primary key, t %1$s.word, c char(4), n numeric(6,2), i int2, b bool, u uuid, m %1$s.mood"
                        .formatted(schema));
        db.execute("insert into " + table.sql() + """
                 values (1, 'a"b', 'ab', 5, 5, true, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'sad'),
                        (2, 'ab', 'AB', 70, 1, false, gen_random_uuid(), 'ok'),
                        (3, '', '', 7, 7, false, null, 'ok'),
                        (4, null, null, null, null, null, null, null)""");
        api.track(table);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'t': {'claim': 'sub'}}                                                    | [1]
            {'t': {'claim': 'list'}}                                                   | [3]
            {'t': {'claim': 'absent'}}                                                 | []
            {'t': {'equals': 'a\\'bc'}}                                                | []
            {'c': {'claim': 'list'}}                                                   | [1, 3]
            {'n': {'claim': 'list'}}                                                   | [1, 3]
            {'n': {'equals': 7e1}}                                                     | [2]
            {'i': {'claim': 'list'}}                                                   | [1, 3]
            {'i': {'claim': 'big'}}                                                    | []
            {'b': {'claim': 'list'}}                                                   | [1]
            {'u': {'claim': 'app.org'}}                                                | [1]
            {'u': {'claim': 'word'}}                                                   | []
            {'m': {'claim': 'list'}}                                                   | [1]
            {'u': {'equals': null}, 'b': {'equals': false}}                            | [3]
            {'b': {'in': {'table': '@T', 'column': 'b', 'where': {'id': {'equals': [2, 4]}}}}} | [2, 3]
            {'c': {'in': {'table': '@T', 'column': 'c', 'where': 'all'}}}              | [1, 2, 3]
            {'anyOf': [{'id': {'equals': 4}}, {'m': {'in': {'table': '@T', 'column': 'm', 'where': \
                {'id': {'in': {'table': '@T', 'column': 'i', 'where': {'t': {'equals': 'ab'}}}}}}}}]} | [1, 4]
            """)
    void admitsTheSameRowsInSqlAndInMemory(String where, String expectedIds) {
        var rule = save(where).bind(CLAIMS);
        var shape = rule.table().shape();
        var sql = rule.where().sql("x");
        Membership.Lookup memberships = (set, value) ->
                db.strings(set.valuesSql().text(), set.valuesSql().params().toArray()).stream()
                        .map(set.column().kind()::ofStored)
                        .anyMatch(value::equals);

        var inSql = db.strings(
                "select id from " + table.sql() + " x where " + sql.text() + " order by id",
                sql.params().toArray());
        var inMemory = live.after(RowQuery.whole(shape), null, 10, 1 << 20).rows().stream()
                .map(row -> JsonRow.of(row.row()))
                .filter(row -> rule.where().matches(shape, row, memberships))
                .map(row -> row.raw("id"))
                .toList();

        assertThat(inSql).hasToString(expectedIds).isEqualTo(inMemory);
    }

    @Test
    void theFingerprintMovesOnlyWithWhatDecidesTheView() {
        var rule = save("{'t': {'claim': 'sub'}}");
        long ann = rule.bind(Map.of("sub", "ann")).fingerprint();

        assertThat(rule.bind(Map.of("sub", List.of("ann"), "exp", 1)).fingerprint())
                .isEqualTo(ann);
        assertThat(rule.bind(Map.of("sub", "bob")).fingerprint()).isNotEqualTo(ann);
        assertThat(save("{'c': {'claim': 'sub'}}").bind(Map.of("sub", "ann")).fingerprint())
                .isNotEqualTo(ann);
    }

    private TableRule save(String where) {
        var body = "{'tables': [{'table': '@T', 'where': " + where + "}]}";
        api.put("/v1/collections/conditions", body.replace('\'', '"').replace("@T", table.toString()))
                .ok();
        return collections
                .await(sealer.awaitFresh())
                .require("conditions")
                .ruledTables()
                .get(0)
                .rules()
                .get(0);
    }
}

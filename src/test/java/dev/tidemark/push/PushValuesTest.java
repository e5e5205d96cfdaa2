package dev.tidemark.push;

import static dev.tidemark.push.Device.addTrigger;
import static dev.tidemark.push.Device.delete;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.update;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** G6: what the log gives, push takes. */
@QuarkusTest
class PushValuesTest {
    private static final String EVERYTHING = "{'table': '@T', 'where': 'all', 'write': ['insert', 'update', 'delete']}";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Test
    void takesBackEveryValueAsTheLogGaveIt() {
        var schema = db.createSchema();
        db.execute("""
                create type %1$s.mood as enum ('sad', 'so so');
                create type %1$s.pair as (at timestamptz, tags text[]);
                create domain %1$s.positive as int8 check (value > 0)""".formatted(schema));
        var table = db.createTable(schema, """
                id int8 primary key, moods %1$s.mood[], pair %1$s.pair, count %1$s.positive, span tstzrange,
                exact numeric, nan float8, day date, doc json, bin jsonb, markup xml, place point, bytes bytea,
                took interval, code char(4), bits bit(3), cash money, "Odd ""name?" text""".formatted(schema));
        var ann = Device.of(api, table, EVERYTHING);
        var reader = api.readerFromNow("table", table);
        db.execute("insert into " + table.sql() + """
                 values (9007199254740992, '{sad,"so so",NULL}', '("2027-01-02 09:30+02","{a,""b c""}")', 7,
                  '[2027-01-02 00:00+00,)', 123456789012345678901234567890.10, 'NaN', '0044-03-15 BC',
                  '{"nul": "\\u0000"}', '{"n": 123456789012345678901234567890.10}', '<a>b</a>', '(1.5,2)', '\\x00ff',
                  '1 mon -2 days', 'ab', '101', 12.5, '; drop table x')""");
        var logged = (ObjectNode) reader.poll().get(0).path("after");
        String copy = members(logged.put("id", "9007199254740993"));

        var inserted = ann.expect("applied", insert(copy));
        assertThat(inserted.at("/rows/0/row")).isEqualTo(logged);
        assertThat(reader.poll().get(0).path("after")).isEqualTo(logged);

        ann.expect("applied", update("9007199254740993", copy, copy));
        ann.expect("applied", delete("9007199254740993", copy));
        assertThat(db.strings("select id from " + table.sql())).containsExactly("9007199254740992");
    }

    @Test
    void namesCatalogObjectsAsTheLogDoesWhileTriggersKeepTheirSearchPath() {
        var named = db.createTable("id int").name();
        var schema = db.createSchema();
        db.execute("""
                create type %1$s.ref as (kind regtype);
                create domain %1$s.relation as regclass""".formatted(schema));
        var table = db.createTable(schema, """
                id regclass primary key, list regclass[], ref %1$s.ref, own %1$s.relation,
                by_default text default current_setting('search_path'), by_trigger text""".formatted(schema));
        addTrigger(
                db,
                table,
                "trigger app before insert or update on %s",
                "new.by_trigger := current_setting('search_path'); return new;");
        var ann = Device.of(api, table, EVERYTHING);
        var reader = api.readerFromNow("table", table);
        var values = "'id': '@', 'list': ['@'], 'ref': {'kind': '@'}, 'own': '@'".replace("@", "public." + named);
        var key = "'public." + named + "'";

        var inserted = ann.expect("applied", insert(values)).at("/rows/0");
        var logged = reader.poll().get(0);
        assertThat(inserted.path("row")).isEqualTo(logged.path("after"));
        assertThat(inserted.path("key")).isEqualTo(logged.path("key"));
        assertThat(ann.expect("conflict", insert(values)).at("/rows/0/row")).isEqualTo(logged.path("after"));

        ann.expect("applied", update(key, "'own': 'pg_class'", "'own': " + key));
        var updated = reader.poll().get(0).path("after");
        assertThat(List.of(updated.path("by_default"), updated.path("by_trigger")))
                .containsOnly(TextNode.valueOf(db.string("show search_path")));
        ann.expect("applied", delete(key, members(updated)));
    }

    @Test
    void comparesWithBaseByValueAndNotBySpelling() {
        var table = db.createTable("id int primary key, at timestamptz(0), doc jsonb, code char(4), n numeric(5,2)");
        var ann = Device.of(api, table, EVERYTHING);
        var sent = "'at': '2027-01-02T10:30:00.2+01:00', 'doc': {'long': 1.0, 'a': [2]}, 'code': 'ab', 'n': 1.234";
        ann.expect("applied", insert("'id': 1, " + sent));

        ann.expect("conflict", delete(1, sent.replace("[2]", "[3]")));
        ann.expect("conflict", delete(1, sent.replace("1.234", "1.24")));
        ann.expect("applied", delete(1, sent.replace("1.0", "1")));
    }

    @Test
    void keepsNumbersAsSent() {
        var table = db.createTable("id int primary key, doc json, zero float8");

        Device.of(api, table, EVERYTHING).expect("applied", insert("'id': 1, 'doc': [1e2, 0.10], 'zero': -0"));

        assertThat(db.string("select doc::text || zero from " + table.sql())).isEqualTo("[1e2,0.10]-0");
    }

    @Test
    void followsAColumnsNewTypeOnAConnectionThatPreparedTheOldOne() {
        var table = db.createTable("id int primary key, n int");
        var ann = Device.of(api, table, EVERYTHING);
        ann.push(IntStream.range(0, 20)
                .mapToObj(id -> transaction("t" + id, insert("'n': 1, 'id': " + id)))
                .toArray(String[]::new));
        db.execute("alter table " + table.sql() + " alter n type numeric");

        var result = ann.expect("applied", insert("'n': 1.5, 'id': 20"));

        assertThat(result.at("/rows/0/row/n").asText()).isEqualTo("1.5");
    }

    @Test
    void writesPartitionedTablesWithCompositeKeysAndLargeRows() {
        var table = new TableName("public", TestDatabase.uniqueName("Big T"));
        db.execute(
                "create table %s (id int, \"user\" text, body text, flag bool, primary key (\"user\", id)) partition by hash (id)"
                        .formatted(table.sql()));
        db.execute("create table %s partition of %s for values with (modulus 1, remainder 0)"
                .formatted(TestDatabase.uniqueName("p"), table.sql()));
        db.execute("insert into " + table.sql() + " values (1, 'ann', repeat('x', 20000000), false)");

        var result = Device.of(api, table, EVERYTHING)
                .expect("applied", update("1, 'user': 'ann'", "'flag': true", "'flag': false"));

        assertThat(result.at("/rows/0/row/body").asText().length()).isEqualTo(20_000_000);
        assertThat(result.at("/rows/0/changed")).hasToString("[\"flag\"]");
    }

    private static String members(JsonNode object) {
        String json = object.toString();
        return json.substring(1, json.length() - 1);
    }

    @Test
    void rejectsABadValueWhateverSqlstateItsTypeReports() {
        var ann = Device.of(api, db.createTable("id int primary key, q tsquery, p jsonpath, r regclass"), EVERYTHING);

        assertThat(ann.statuses(
                        transaction("q", insert("'id': 1, 'q': 'a & & b'")),
                        transaction("p", insert("'id': 2, 'p': '$$$ x'")),
                        transaction("r", insert("'id': 3, 'r': 'no_such_table'")),
                        transaction("good", insert("'id': 4, 'q': 'a & b'"))))
                .containsExactly("rejected", "rejected", "rejected", "applied");
    }

    @Test
    void keepsAnInsertWhoseSequenceDrewATakenKey() {
        var ann = Device.of(api, db.createTable("id serial primary key, name text unique"), EVERYTHING);
        db.insert(ann.table(), 1, "chosen");
        var work = transaction("drawn", insert("'name': 'drawn'"));

        assertThat(ann.statuses(work)).containsExactly("retry");
        assertThat(ann.statuses(work)).containsExactly("applied");
        ann.expect("rejected", insert("'name': 'chosen'"));
    }
}

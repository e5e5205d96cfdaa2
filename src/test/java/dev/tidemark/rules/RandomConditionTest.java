package dev.tidemark.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.catalog.Shape;
import dev.tidemark.db.TableName;
import dev.tidemark.rules.RandomCondition.Sample;
import dev.tidemark.rules.condition.Condition;
import dev.tidemark.rules.condition.Membership;
import dev.tidemark.rules.condition.Params;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestSession;
import dev.tidemark.value.json.JsonRow;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** G7: a condition admits the rows that hand-written SQL does, in PostgreSQL, on log entries and once saved again. */
@QuarkusTest
class RandomConditionTest {
    private static final int ROWS = 40;
    private static final int CONDITIONS = 200;
    private static final List<String> ZONES = List.of("Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati");

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    @Inject
    Sealer sealer;

    @Inject
    CollectionCache collections;

    @Test
    void agreesWithPlainSqlWhateverTheNullsCollationsAndTimeZones() {
        Fuzz.run(2, this::compare);
    }

    private void compare(Random random) {
        var samples = samples();
        var table = db.createTable(samples.stream()
                .map(sample -> sample.name() + " " + sample.type())
                .collect(Collectors.joining(", ", "id int primary key, ", "")));
        var logged = fill(table, samples, random);
        var maker = new RandomCondition(random, table, samples);
        var pairs = Stream.generate(() -> maker.next(3)).limit(CONDITIONS).toList();

        String name = TestDatabase.uniqueName("c");
        var described = api.put(
                        "/v1/collections/" + name,
                        pairs.stream()
                                .map(pair -> "{\"table\": \"%s\", \"where\": {\"id\": {\"gte\": 0}}, \"subset\": %s}"
                                        .formatted(table, pair.json()))
                                .collect(Collectors.joining(",", "{\"tables\": [", "]}")))
                .ok();
        var first = collections
                .await(sealer.awaitFresh())
                .require(name)
                .ruledTables()
                .get(0);
        described.path("tables").forEach(rule -> ((ObjectNode) rule).retain("table", "where", "subset"));
        api.put(
                        "/v1/collections/" + name,
                        ((ObjectNode) described).retain("tables").toString())
                .ok();
        var again = collections
                .await(sealer.awaitFresh())
                .require(name)
                .ruledTables()
                .get(0);

        try (var session = db.begin()) {
            session.execute("set local jit = off; set local time zone '" + Fuzz.pick(random, ZONES) + "'");
            for (int i = 0; i < CONDITIONS; i++) {
                var expected = session.strings("select id from " + table.sql() + " where "
                        + pairs.get(i).sql() + " order by id");
                for (var saved : List.of(first, again)) {
                    var condition =
                            saved.rules().get(i).bind(maker.claims).subset().bindParams(new Params(maker.params));
                    var sql = condition.sql("t");
                    assertThat(session.strings(
                                    "select id from " + table.sql() + " t where " + sql.text() + " order by id",
                                    sql.params().toArray()))
                            .as("SQL of %s", pairs.get(i))
                            .isEqualTo(expected);
                    assertThat(inMemory(condition, saved.table().shape(), logged, session))
                            .as("in memory, %s", pairs.get(i))
                            .isEqualTo(expected);
                }
            }
        }
        api.delete("/v1/collections/" + name);
    }

    private List<Sample> samples() {
        var schema = db.createSchema();
        db.execute("create type %s.mood as enum ('sad', 'ok', 'Glad')".formatted(schema));
        // The first that the server has of a dictionary order, or else its default.
        String collation = db.string("""
                select quote_ident(collname) from pg_collation where collname in ('en-x-icu', 'en_US.utf8', 'default')
                 order by collname = 'default', collname limit 1""");
        return List.of(
                new Sample("t", "text collate " + collation, "", "a", "B", "a b", "ä", "z'\"\\", "ﬁ", "😀", "a "),
                new Sample("c", "char(3) collate " + collation, "", "a", "a ", "a\t", "B", "ab"),
                new Sample("m", schema + ".mood", "sad", "ok", "Glad"),
                new Sample("i", "int2", "-10", "-2", "0", "9", "10"),
                new Sample("l", "int8", "-9223372036854775808", "9007199254740992", "9007199254740993"),
                new Sample("n", "numeric", "-Infinity", "-1.50", "0.00", "0", "1.5", "1.500", "10", "1e1", "NaN"),
                new Sample("f", "float4", "-0", "0", "0.1", "0.10000001", "1e30", "Infinity", "NaN"),
                new Sample("g", "float8", "-1e-300", "-0", "0", "0.1", "0.30000000000000004", "0.3", "NaN"),
                new Sample("y", "money", "-1.5", "0", "2", "1000.25"),
                new Sample("b", "bool", "true", "false"),
                new Sample("u", "uuid", "00000000-0000-0000-0000-00000000000a", "F0000000-0000-0000-0000-000000000009"),
                new Sample(
                        "d",
                        "date",
                        "-infinity",
                        "0044-03-15 BC",
                        "0001-01-01",
                        "2027-1-2",
                        "2027-01-10",
                        "12000-01-01"),
                new Sample("h", "time", "00:00", "9:30", "09:30:00.5", "09:30:00.05", "24:00:00"),
                new Sample(
                        "s",
                        "timestamp",
                        "2027-01-02",
                        "2027-01-02 00:00:00.000001",
                        "2027-01-01T24:00:00",
                        "infinity"),
                new Sample(
                        "z",
                        "timestamptz",
                        "1850-01-01T00:00:00Z",
                        "0044-03-15 12:00:00+00 BC",
                        "2027-01-02T00:30:00+09:00",
                        "2027-01-01T15:30:00Z",
                        "2027-01-01T15:30:00.25Z",
                        "2027-01-01 10:00:00-08",
                        "infinity"));
    }

    /** Gives the rows as the log has them, from a writer in another time zone. */
    private List<JsonRow> fill(TableName table, List<Sample> samples, Random random) {
        var reader = api.track(table).readerFromNow();
        String rows = IntStream.range(0, ROWS)
                .mapToObj(id -> samples.stream()
                        .map(sample ->
                                random.nextInt(5) == 0 ? "null" : sample.literal(Fuzz.pick(random, sample.values())))
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
        try (var writer = db.begin()) {
            writer.execute("set local time zone '" + Fuzz.pick(random, ZONES) + "'");
            writer.execute("insert into " + table.sql() + " values " + rows);
            writer.commit();
        }
        // A JSON tree would respell the floats.
        return Pattern.compile("\"after\":(\\{.*?})")
                .matcher(api.get("/v1/changes", "table", table, "since", reader.token())
                        .body())
                .results()
                .map(after -> JsonRow.of(after.group(1).getBytes(StandardCharsets.UTF_8)))
                .toList();
    }

    private static List<String> inMemory(Condition condition, Shape shape, List<JsonRow> rows, TestSession session) {
        var sets = new HashMap<Membership, Set<String>>();
        Membership.Lookup lookup = (set, value) -> sets.get(set).contains(value);
        condition.memberships().forEach(set -> {
            var members = rows.stream()
                    .filter(row -> set.where().matches(shape, row, lookup))
                    .flatMap(row -> Stream.ofNullable(set.column().valueIn(shape, row)))
                    .collect(Collectors.toSet());
            var query = set.valuesSql();
            assertThat(session.strings(query.text(), query.params().toArray()).stream()
                            .map(set.column().kind()::ofStored)
                            .collect(Collectors.toSet()))
                    .isEqualTo(members);
            sets.put(set, members);
        });
        return rows.stream()
                .filter(row -> condition.matches(shape, row, lookup))
                .map(row -> row.raw("id"))
                .toList();
    }
}

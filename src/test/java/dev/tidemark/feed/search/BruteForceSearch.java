package dev.tidemark.feed.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.db.TableName;
import dev.tidemark.feed.Feed;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The oracle for searches of a random schema: a filter of the whole log, which follows columns by its ddl entries. */
public final class BruteForceSearch {
    /** @param decided false of an entry of which the log as it is served does not tell the answer */
    private record Question(String parameter, String value, Predicate<JsonNode> matches, Predicate<JsonNode> decided) {
        Question(String parameter, String value, Predicate<JsonNode> matches) {
            this(parameter, value, matches, entry -> true);
        }
    }

    public static final int TICKETS = 3;

    private static final Pattern COMPARABLE =
            Pattern.compile("integer|bigint|numeric|text|character varying.*|boolean|uuid|date|.*\\.(mood|positive)");
    private static final int ROUNDS = 12;

    private final Feed feed;
    private final Random random;
    private final List<JsonNode> log;
    private final List<JsonNode> columns;

    /** Nothing may write to the table meanwhile. */
    public BruteForceSearch(TestApi api, TableName table, Random random) {
        this.random = random;
        feed = new Feed(api, "table", table);
        log = feed.changes();
        columns = api.get("/v1/tables/" + TestApi.encode(table))
                .ok()
                .get("columns")
                .valueStream()
                .toList();
    }

    /** Makes the table's summaries now, though its log is too short for a search to ask for them. */
    public static void summarise(Summariser summariser, TestDatabase db, TableName table) {
        summariser.catchUp(
                (int) db.number("select table_id from tidemark.table_state where relation = ?::regclass", table.sql()));
    }

    /** Returns how many entries the searches found. */
    public int check() {
        int found = 0;
        for (int round = 0; round < ROUNDS; round++) {
            var questions = new ArrayList<>(List.of(where(), text(), context(), dbUser()));
            Collections.shuffle(questions.subList(round % 2 == 0 ? 1 : 0, questions.size()), random);
            found += check(questions.subList(0, 1 + Math.max(0, random.nextInt(6) - 2)));
        }
        return found;
    }

    private int check(List<Question> questions) {
        boolean descending = random.nextBoolean();
        var params =
                new ArrayList<Object>(List.of("order", descending ? "desc" : "asc", "limit", 10 + random.nextInt(200)));
        questions.forEach(question -> params.addAll(List.of(question.parameter(), question.value())));
        Predicate<JsonNode> decided = entry ->
                questions.stream().allMatch(question -> question.decided().test(entry));
        var expected = new ArrayList<>(log.stream()
                .filter(decided)
                .filter(entry -> questions.stream()
                        .allMatch(question -> question.matches().test(entry)))
                .map(BruteForceSearch::place)
                .toList());
        if (descending) {
            Collections.reverse(expected);
        }
        assertThat(feed.changes(params.toArray()).stream().filter(decided).map(BruteForceSearch::place))
                .as("%s", params)
                .containsExactlyElementsOf(expected);
        return expected.size();
    }

    private Question dbUser() {
        String login = random.nextInt(4) == 0
                ? "nobody"
                : Fuzz.pick(random, log).path("dbUser").asText("nobody");
        return new Question(
                "dbUser", login, entry -> login.equals(entry.path("dbUser").textValue()));
    }

    private Question context() {
        int ticket = random.nextInt(TICKETS);
        return new Question(
                "context",
                "{\"ticket\": " + ticket + "}",
                entry -> entry.at("/context/ticket").asInt(-1) == ticket);
    }

    private Question text() {
        var texts =
                textsOf(Fuzz.pick(random, log)).filter(text -> !text.isBlank()).toList();
        String whole = texts.isEmpty() ? "nowhere" : Fuzz.pick(random, texts).strip();
        int from = random.nextInt((whole.length() + 1) / 2);
        String part = whole.substring(from, Math.min(whole.length(), from + 2 + random.nextInt(9)))
                .strip();
        return new Question(
                "search",
                part.toUpperCase(Locale.ROOT),
                entry -> textsOf(entry)
                        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT))));
    }

    private Question where() {
        if (random.nextInt(3) > 0) {
            return whereAColumnHas(Fuzz.pick(random, columns));
        }
        int id = random.nextInt(20);
        int hits = random.nextInt(3);
        return new Question(
                "where",
                "{\"id\": {\"gte\": %s}, \"hits\": {\"not\": {\"gt\": %s}}}".formatted(id, hits),
                entry -> rowsOf(entry)
                        .anyMatch(row ->
                                row.get("id").asInt() >= id && row.get("hits").asInt() <= hits));
    }

    /** Goes back through the log with the name that the column had, and the spelling that the value had. */
    private Question whereAColumnHas(JsonNode column) {
        String name = column.get("name").asText();
        String asked = name;
        String value = COMPARABLE.matcher(column.get("type").asText()).matches() ? someValue(name) : null;
        boolean negated = value == null && random.nextBoolean();
        String spelled = value;
        JsonNode filled = null;
        boolean decided = true;
        var matching = new HashSet<String>();
        var undecided = new HashSet<String>();
        for (int i = log.size() - 1; i >= 0; i--) {
            JsonNode entry = log.get(i);
            for (JsonNode row : rowsOf(entry).toList()) {
                JsonNode held = filled == null ? row.get(name) : filled;
                if (!decided) {
                    undecided.add(place(entry));
                } else if (value == null
                        ? held.isNull() != negated
                        : !held.isNull() && held.isValueNode() && held.asText().equals(spelled)) {
                    matching.add(place(entry));
                }
            }
            if (filled != null) {
                continue;
            }
            for (JsonNode label : about(entry, "relabelled", "name", name)) {
                String now = spelled;
                spelled = label.get("to").asText().equals(now)
                        ? label.get("from").asText()
                        : label.get("from").asText().equals(now) ? null : now;
            }
            for (JsonNode retyping : about(entry, "retyped", "name", name)) {
                spelled = retyping.get("lossless").asBoolean() ? spelled : value;
            }
            for (JsonNode added : about(entry, "added", "name", name)) {
                filled = added.has("value") ? added.get("value") : NullNode.getInstance();
                // A reset of the whole table does not say whether existing rows got null or values of their own.
                decided = added.has("value")
                        || i + 1 == log.size()
                        || !log.get(i + 1).has("reason");
            }
            for (JsonNode renaming : about(entry, "renamed", "to", name)) {
                name = renaming.get("from").asText();
                asked = random.nextBoolean() ? name : asked;
            }
        }
        ObjectNode test = JsonNodeFactory.instance.objectNode();
        test.putObject(asked).put(negated ? "not" : "equals", value);
        return new Question(
                "where",
                test.toString(),
                entry -> matching.contains(place(entry)),
                entry -> !undecided.contains(place(entry)));
    }

    /** One that the column has had since its last migration, or null. */
    private @Nullable String someValue(String column) {
        var values = new ArrayList<String>();
        for (JsonNode entry : log) {
            if (!about(entry, "retyped", "name", column).isEmpty()) {
                values.clear();
            }
            rowsOf(entry)
                    .filter(row -> row.hasNonNull(column))
                    .map(row -> row.get(column).asText())
                    .filter(text -> text.length() < 100)
                    .forEach(values::add);
        }
        return values.isEmpty() || random.nextInt(5) == 0 ? null : Fuzz.pick(random, values);
    }

    private static List<JsonNode> about(JsonNode entry, String part, String member, String column) {
        return entry.at("/diff/" + part)
                .valueStream()
                .filter(item -> item.get(member).asText().equals(column))
                .toList();
    }

    private static Stream<JsonNode> rowsOf(JsonNode entry) {
        return Stream.of(entry.path("before"), entry.path("after")).filter(JsonNode::isObject);
    }

    private static Stream<String> textsOf(JsonNode entry) {
        var values =
                Stream.of("before", "after", "previousKey").map(entry::path).flatMap(JsonNode::valueStream);
        return Stream.concat(values, Stream.of(entry.path("actor"), entry.path("context")))
                .flatMap(BruteForceSearch::textsIn);
    }

    private static Stream<String> textsIn(JsonNode value) {
        if (value.isValueNode()) {
            return value.isNull() ? Stream.empty() : Stream.of(value.asText());
        }
        return Stream.concat(
                value.propertyStream().map(Map.Entry::getKey),
                value.valueStream().flatMap(BruteForceSearch::textsIn));
    }

    private static String place(JsonNode entry) {
        return entry.get("version") + "." + entry.get("position");
    }
}

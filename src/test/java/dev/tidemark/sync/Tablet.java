package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** A device of the {@link Workshop}. It moves its window, writes offline, and checks every page that it gets. */
final class Tablet {
    enum Edit {
        NEW_ORDER,
        LATER_TASK,
        TAKE_PART,
        CLOSE,
        HAND_OVER,
        SOFT_DELETE,
        SET_COST
    }

    /** @param amount what it adds to the stock of all parts */
    record Queued(Edit edit, String id, int amount, List<Map<String, Object>> mutations) {}

    private static final ObjectMapper JSON = new ObjectMapper();

    final List<Queued> applied = new ArrayList<>();
    final List<Queued> refused = new ArrayList<>();

    private final Workshop shop;
    private final Random random;
    private final String id;
    private final String user;
    private final TestApi api;
    private final SyncClient client;
    private final List<Queued> outbox = new ArrayList<>();
    private final List<String> refs = new ArrayList<>();
    private final Map<String, Object> params = new HashMap<>();
    private int edits;

    Tablet(Workshop shop, Random random, TestApi admin, int number) {
        this.shop = shop;
        this.random = random;
        id = "tablet-" + number;
        user = Workshop.USERS.get(number % Workshop.USERS.size());
        api = admin.asUser(user, user.equals(Workshop.BUYER) ? Map.of("role", "buyer") : Map.of());
        client = new SyncClient(api, "collection", shop.name);
        moveWindow();
    }

    void moveWindow() {
        int from = random.nextInt(Workshop.DAYS - 2);
        params.put("from", random.nextInt(10) == 0 ? null : from);
        params.put("to", from + 2 + random.nextInt(5));
        params.put("open", random.ints(random.nextInt(3), 1000, 1040).boxed().toList());
    }

    /** Some edits are of rows that the user has lost, or never had. */
    void edit() {
        var edit = Fuzz.pick(random, List.of(Edit.values()));
        String name = id + "." + ++edits;
        var held = client.ids(shop.table("orders"));
        int order = held.isEmpty() || random.nextInt(5) == 0 ? 1000 + random.nextInt(24) : Fuzz.pick(random, held);
        int amount = edit == Edit.TAKE_PART ? random.nextInt(4) - 2 : 0;
        List<Map<String, Object>> mutations = switch (edit) {
            case NEW_ORDER -> newOrder(name);
            case LATER_TASK -> refs.isEmpty() ? newOrder(name) : List.of(task(Fuzz.pick(random, refs)));
            case TAKE_PART ->
                List.of(Map.of(
                        "table",
                        shop.table("parts"),
                        "op",
                        "update",
                        "key",
                        Map.of("id", 1 + random.nextInt(2)),
                        "add",
                        Map.of("stock", amount)));
            case CLOSE ->
                List.of(Map.of(
                        "op",
                        "call",
                        "function",
                        shop.name + ".close_order",
                        "args",
                        Map.of("order_id", order, "note", name)));
            case HAND_OVER ->
                set(order, "technician", Fuzz.pick(random, List.of("ann", "bob", "cy", "di", "stranger")));
            case SOFT_DELETE -> set(order, "deleted_at", "2027-01-02T03:04:05Z");
            case SET_COST -> set(order, "cost", 1000 + edits);
        };
        outbox.add(new Queued(edit, name, amount, mutations));
    }

    /** One transaction at a time, so that the workshop notes each commit. */
    void push(boolean answerIsLost) {
        for (var queued : List.copyOf(outbox)) {
            var transaction = Map.of("id", queued.id(), "mutations", queued.mutations());
            var body =
                    Map.of("collection", shop.name, "clientId", shop.name + id, "transactions", List.of(transaction));
            var result = api.post("/v1/push", body).ok().at("/results/0");
            String status = result.path("status").asText();
            if (queued.edit() == Edit.NEW_ORDER) {
                assertThat(result.at("/problem/code").asText())
                        .as("only a rule or a policy refuses an order, whatever its title is called: %s", result)
                        .isIn("", "forbidden");
            }
            shop.note();
            if (answerIsLost || status.equals("retry")) {
                return;
            }
            outbox.remove(queued);
            (status.equals("applied") ? applied : refused).add(queued);
        }
    }

    void pullPage(int limit, boolean answerIsLost) {
        var page = fetch(limit);
        for (var item : page.get("items")) {
            assertThat(!item.path("row").has("cost") || shop.isManager(user))
                    .as("%s still has the role for %s", user, item)
                    .isTrue();
        }
        if (!answerIsLost && apply(page) && !client.isBehind()) {
            assertHolds(Long.MAX_VALUE);
        }
    }

    /** Checks nothing against the present, which may have moved on. Returns whether the page ended the loop. */
    boolean pullPageBesideWriter(int limit) {
        return apply(fetch(limit));
    }

    void catchUp(int limit) {
        do {
            pullPage(limit, false);
        } while (client.hasMore() || client.isBehind());
    }

    boolean hasQueue() {
        return !outbox.isEmpty();
    }

    private JsonNode fetch(int limit) {
        var page = client.request("limit", limit, "params", JSON.valueToTree(params))
                .ok();
        assertThat(page.get("items").size()).isLessThanOrEqualTo(limit);
        var ever = shop.everAllowed(user);
        page.get("items").forEach(item -> check(item, ever));
        return page;
    }

    private boolean apply(JsonNode page) {
        client.apply(page);
        if (!client.hasMore()) {
            assertHolds(client.version());
        }
        return !client.hasMore();
    }

    private void check(JsonNode item, Set<JsonNode> ever) {
        assertThat(item.get("op").asText()).as("%s needs no reload", id).isIn("upsert", "delete");
        if (item.has("row")) {
            assertThat(ever.contains(SyncClient.withoutNulls(item.get("row"))))
                    .as("%s could see %s", user, item)
                    .isTrue();

        } else {
            assertThat(ever)
                    .as("%s could see %s", user, item)
                    .anyMatch(row -> row.get("id").equals(item.at("/key/id")));
        }
    }

    private void assertHolds(long version) {
        var replica = Stream.of("parts", "orders", "tasks").flatMap(table -> client.rows(shop.table(table)).stream());
        assertThat(replica)
                .as("%s with %s at version %s", id, params, version)
                .containsExactlyInAnyOrderElementsOf(shop.allowedAt(version, user)
                        .filter(this::isInWindow)
                        .map(Workshop.Allowed::row)
                        .toList());
    }

    private boolean isInWindow(Workshop.Allowed row) {
        return row.order() == null
                || ((List<?>) params.get("open")).contains(row.order())
                || (row.day() != null
                        && params.get("from") instanceof Integer from
                        && from <= row.day()
                        && row.day() < (int) params.get("to"));
    }

    private List<Map<String, Object>> newOrder(String ref) {
        refs.add(ref);
        var values = Map.of(
                "technician",
                random.nextInt(6) == 0 ? "bob" : user,
                Fuzz.pick(random, shop.titleNames()),
                ref,
                "day",
                random.nextInt(Workshop.DAYS));
        return List.of(Map.of("table", shop.table("orders"), "op", "insert", "ref", ref, "values", values), task(ref));
    }

    private Map<String, Object> task(String ref) {
        return Map.of(
                "table",
                shop.table("tasks"),
                "op",
                "insert",
                "values",
                Map.of("title", "task of " + ref),
                "refs",
                Map.of("order_id", ref));
    }

    private List<Map<String, Object>> set(int order, String column, Object value) {
        return List.of(Map.of(
                "table",
                shop.table("orders"),
                "op",
                "update",
                "key",
                Map.of("id", order),
                "values",
                Map.of(column, value),
                "force",
                true));
    }
}

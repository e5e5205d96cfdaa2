package dev.tidemark.sync;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A field-service company that changes at random. It keeps what each user could see at each version, by plain SQL. */
final class Workshop {
    static final List<String> USERS = List.of("ann", "bob", "cy", "di");
    static final String BUYER = "di";
    static final int DAYS = 10;

    /** A row that a user may see, with the order and day that decide whether a window has it. A part has neither. */
    record Allowed(String viewer, JsonNode row, Integer order, Integer day) {}

    private static final String ALLOWED = """
            with viewers as (select name as viewer, role = 'manager' as manages from $.staff)
            select viewer, null::int as "order", null::int as day,
                   jsonb_build_object('id', id, 'stock', stock, 'price', case viewer when 'di' then price end) as row
              from $.parts, viewers
            union all
            select viewer, id, day, jsonb_build_object('id', id, 'technician', technician, 'label', %s, 'day', day,
                                                       'closed', closed, 'cost', case when manages then cost end)
              from $.orders, viewers
             where deleted_at is null
               and (manages or technician = viewer and customer not in (select customer from $.bans where name = viewer))
            union all
            select viewer, o.id, day, jsonb_build_object('id', t.id, 'order_id', order_id, 'title', t.title)
              from $.tasks t join $.orders o on o.id = order_id, viewers
             where deleted_at is null and (manages or technician = viewer)""";

    final String name;

    private final TestDatabase db;
    private final Sealer sealer;
    private final Random random;
    private final NavigableMap<Long, List<Allowed>> allowedByVersion = new TreeMap<>();
    private final Map<String, Set<JsonNode>> everAllowed = new HashMap<>();
    private final String role;
    private final List<String> titleNames = new ArrayList<>(List.of("label", "title"));
    private String titleColumn = "title";
    private int steps;

    Workshop(TestApi api, TestDatabase db, Sealer sealer, Random random) throws IOException {
        this.db = db;
        this.sealer = sealer;
        this.random = random;
        name = db.createSchema();
        role = db.createRole();
        db.execute(resource("workshop.sql"));
        Stream.of("staff", "bans", "parts", "orders", "tasks").forEach(table -> api.track(table(table)));
        api.put("/v1/collections/" + name, resource("workshop.json")).ok();
        migrate();
    }

    TableName table(String table) {
        return new TableName(name, table);
    }

    /** What the office does, beside the devices. */
    void write() {
        String some = " where id % 7 = " + random.nextInt(7);
        String user = "'" + Fuzz.pick(random, USERS) + "'";
        String day = random.nextInt(8) == 0 ? "null" : String.valueOf(random.nextInt(DAYS));
        commit(
                switch (random.nextInt(12)) {
                    case 0, 1 ->
                        "insert into $.orders (technician, day, customer) values (%s, %s, %d)"
                                .formatted(user, day, random.nextInt(3));
                    case 2, 3 -> "update $.orders set day = " + day + some;
                    case 4 -> "update $.orders set technician = " + user + some;
                    case 5 -> "update $.orders set cost = " + ++steps + some;
                    case 6 -> "delete from $.orders where id % 23 = " + random.nextInt(23);
                    case 7 -> "update $.parts set price = " + ++steps;
                    case 8 ->
                        "insert into $.bans (name, customer) values (%s, nullif(%d, 3))"
                                .formatted(user, random.nextInt(4));
                    case 9 -> "delete from $.bans";
                    default ->
                        "update $.staff set role = '%s' where name = %s"
                                .formatted(random.nextInt(3) == 0 ? "manager" : "technician", user);
                });
    }

    /** Neither concerns a device. */
    void migrate() {
        String former = titleColumn;
        titleColumn = "title" + ++steps;
        titleNames.add(titleColumn);
        commit("alter table $.orders rename %s to %s".formatted(former, titleColumn));
        commit("alter table $.%s add extra%d int default 7"
                .formatted(Fuzz.pick(random, List.of("orders", "staff", "tasks")), steps));
    }

    /** What one version of the app or another calls an order's title. */
    List<String> titleNames() {
        return titleNames;
    }

    /** Call it after every commit, before the next. */
    void note() {
        var now = SyncClient.rowsOf(db, ALLOWED.formatted(titleColumn).replace("$", name)).stream()
                .map(found -> new Allowed(
                        found.get("viewer").asText(),
                        SyncClient.withoutNulls(found.get("row")),
                        found.has("order") ? found.get("order").asInt() : null,
                        found.has("day") ? found.get("day").asInt() : null))
                .toList();
        now.forEach(each -> everAllowed
                .computeIfAbsent(each.viewer(), absent -> new HashSet<>())
                .add(each.row()));
        allowedByVersion.put(sealer.awaitFresh().version(), now);
    }

    synchronized Stream<Allowed> allowedAt(long version, String user) {
        return allowedByVersion.floorEntry(version).getValue().stream()
                .filter(each -> each.viewer().equals(user));
    }

    synchronized Set<JsonNode> everAllowed(String user) {
        return Set.copyOf(everAllowed.get(user));
    }

    boolean isManager(String user) {
        return strings("select name from $.staff where role = 'manager'").contains(user);
    }

    /** Each task that a device made under a new order, with that order's title. */
    List<String> tasksWithTheirOrders() {
        return strings("select t.title || ' = task of ' || o." + titleColumn
                + " from $.tasks t join $.orders o on o.id = order_id where t.title like 'task of %'");
    }

    List<String> strings(String select) {
        return db.strings(select.replace("$", name));
    }

    private synchronized void commit(String sql) {
        db.execute("begin; " + sql.replace("$", name) + "; commit");
        note();
    }

    private String resource(String file) throws IOException {
        return Files.readString(Path.of("src/test/resources/sync", file))
                .replace("$", name)
                .replace("@role", role);
    }
}

package dev.tidemark.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.SyncClient;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens a {@link ReleasedDatabase} with this build. The tests share it, and may run in any order. */
class UpgradeIT {
    /** A later build may spell the same position differently, as long as it reads the released spelling. */
    private static final Set<String> TOKENS = Set.of("token", "next", "since", "until");

    /** A rewrite gives a table another file, and an index that is built adds one. A constraint is checked row by row. */
    private static final String LOG_STORAGE = """
            with large (id) as (values ('tidemark.log'::regclass), ('tidemark.commit'), ('tidemark.intake'))
            select concat(id, ' ', pg_relation_filenode(id))
              from (table large union select indexrelid from pg_index where indrelid in (table large)) stored
            union select conname from pg_constraint where conrelid in (table large)""";

    private static List<String> releasedStorage;
    private static JsonNode released;
    private static TestDatabase db;
    private static ServiceProcess service;
    private static TestApi api;
    private static TestApi ann;

    /** The entries that the unsealed intake became. */
    private static List<JsonNode> sealedByThisBuild;

    @BeforeAll
    static void upgrade() throws IOException {
        released = ReleasedDatabase.answers();
        db = ReleasedDatabase.create();
        releasedStorage = db.strings(LOG_STORAGE);
        service = ServiceProcess.start(db);
        api = service.api();
        ann = api.asUser("ann");
        sealedByThisBuild = api.get("/v1/changes", "since", text("/tokens/end")).items();
    }

    @AfterAll
    static void stop() {
        service.close();
        db.close();
    }

    @Test
    void givesTheReleasedAnswersForTheReleasedTokens() {
        assertThat(released.get("reads")).isNotEmpty();
        for (var read : released.get("reads").properties()) {
            var items = api.get("/v1/" + read.getKey()).ok().get("items");
            assertKeeps(read.getKey(), read.getValue().get("items"), items);
        }
    }

    @Test // The upgrade is one transaction, so each would hold its locks for as long as the log takes to read.
    void neitherRewritesNorIndexesTheLog() {
        assertThat(db.strings(LOG_STORAGE)).containsExactlyInAnyOrderElementsOf(releasedStorage);
    }

    @Test
    void stillRefusesATokenInPurgedHistory() {
        api.get("/v1/changes", "table", "visits", "since", text("/tokens/purged"))
                .assertProblem(410, "token_expired");
    }

    @Test // G1
    void sealsTheIntakeThatTheReleaseLeft() {
        assertThat(sealedByThisBuild)
                .filteredOn(entry -> entry.path("actor").asText().equals("night shift"))
                .extracting(entry ->
                        entry.get("op").asText() + " " + entry.get("table").asText())
                .containsSubsequence(
                        "update public.orders",
                        "ddl public.orders",
                        "insert public.orders",
                        "insert public.customers",
                        "update public.accounts",
                        "update public.todos",
                        "delete public.todos",
                        "insert public.readings",
                        "truncate public.drafts",
                        "ddl public.refunds",
                        "insert public.refunds");
        assertThat(unsealedOf("orders"))
                .extracting(entry ->
                        entry.path("statement").asText(entry.path("after").toString()))
                .containsExactly(
                        "{\"id\":3,\"customer_id\":2,\"status\":\"paid\",\"total\":\"3.00\"}",
                        "alter table orders add note text",
                        "{\"id\":4,\"customer_id\":1,\"status\":\"new\",\"total\":\"7.00\",\"note\":\"rush\"}");
        assertThat(sealedByThisBuild.toString()).doesNotContain("4111", "unsealed-note");
    }

    @ParameterizedTest
    @ValueSource(strings = {"customers", "orders", "todos", "devices", "integrations", "readings"})
    void neitherResetsNorInterruptsATable(String table) {
        assertThat(unsealedOf(table))
                .noneMatch(entry -> entry.get("op").asText().equals("reset"));
        assertThat(api.get("/v1/tables/" + table).ok().get("status").asText()).isEqualTo("capturing");
    }

    @Test
    void goesOnCapturingWithTheReleasedOptions() {
        String before = api.readerFromNow().token();
        db.execute("""
                insert into customers values (10, 'Lee', null, '4111-10');
                insert into readings values (10, 30);
                alter table refunds add title text;
                insert into refunds values (10, 'hidden', 'new')""");

        assertThat(api.get("/v1/changes", "since", before, "op", "insert").items())
                .extracting(entry -> entry.get("after").toString())
                .containsExactly(
                        "{\"id\":10,\"name\":\"Lee\",\"email\":null}", "null", "{\"id\":10,\"title\":\"new\"}");
        assertThat(api.get("/v1/retention").ok().get("retention").asText()).isEqualTo("forever");
        assertThat(api.get("/v1/tables/customers").ok().at("/options/retention").asText())
                .isEqualTo("P100Y");
    }

    @ParameterizedTest
    @ValueSource(strings = {"loaded", "halfLoaded"})
    void aDeviceGoesOnFromItsPositionWithoutAReload(String state) {
        var device = new SyncClient(ann, "collection", "app");
        device.apply(released.at("/device/" + state));

        assertThat(SyncClient.summary(device.sync())).contains("upsert 1").noneMatch(item -> item.startsWith("clear"));
        assertThat(device.rows(TableName.parse("todos")))
                .isEqualTo(SyncClient.rowsOf(db, "select id, owner, title, done from todos where owner = 'ann'"));
    }

    @Test // G7
    void aRuleWithoutColumnsIsPinnedToThoseThatItHad() {
        assertThat(api.get("/v1/collections/app").ok().at("/tables/0/columns"))
                .hasToString("[\"id\",\"owner\",\"title\",\"done\"]");
    }

    @Test // G7
    void stopsCapturingCredentialsThatNothingNamesAndAddsTheSchemasExclusions() {
        assertThat(api.get("/v1/schemas").items().get(0).get("leftOut"))
                .filteredOn(out -> !out.get("table").asText().equals("public.sessions"))
                .extracting(out -> "%s.%s %s"
                        .formatted(
                                out.get("table").asText(),
                                out.get("column").asText(),
                                out.get("reason").asText()))
                .containsExactly(
                        "public.accounts.password_hash secret",
                        "public.accounts.api_key secret",
                        "public.customers.card table",
                        "public.drafts.internal_note schema",
                        "public.integrations.note not_included",
                        "public.refunds.internal_note table");
        assertThat(api.get("/v1/tables/devices").ok().at("/options/keepColumns"))
                .hasToString("[\"reset_token\"]");
        assertThat(api.get("/v1/tables/sessions").ok().get("leftOut").findValuesAsText("column"))
                .containsExactly("session_key", "session_data");
        assertThat(sealedByThisBuild.toString()).doesNotContain("unsealed-hash");
    }

    @Test
    void aWatermelonDbClientGoesOnFromItsPosition() {
        var pulled = ann.get("/v1/watermelondb/app", "last_pulled_at", text("/device/watermelon/timestamp"))
                .ok();

        assertThat(pulled.at("/changes/todos/deleted")).hasToString("[\"2\"]");
        assertThat(pulled.toString()).doesNotContain("replacement");
    }

    @Test // G8
    void aRepeatedPushGetsItsFirstAnswer() {
        var again = ann.post("/v1/push", released.at("/push/request")).ok();

        assertKeeps("push", released.at("/push/answer"), again);
    }

    @ParameterizedTest
    @ValueSource(strings = {"beforeErasure", "last"})
    void theLogStillMatchesADigest(String digest) {
        var verdict = api.post("/v1/integrity/verify", released.at("/digests/" + digest))
                .ok();

        assertThat(verdict.get("intact").asBoolean()).as("%s", verdict).isTrue();
        assertThat(verdict.get("anchored").asBoolean()).isTrue();
    }

    @Test
    void whatWasErasedStaysErasedAndOldEntriesCanBeErased() {
        var erasure = api.post(
                        "/v1/erasures", Map.of("table", "integrations", "key", Map.of("id", 1), "allColumns", true))
                .ok();

        assertThat(erasure.get("entries").asInt()).isPositive();
        assertThat(api.get("/v1/changes", "table", "customers", "table", "integrations")
                        .body())
                .contains("ann@example.com")
                .doesNotContain("eve@example.com", "named-in-options");
        assertThat(api.post("/v1/integrity/verify", released.at("/digests/last"))
                        .ok()
                        .get("intact")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void keepsTheAdminEvents() {
        assertThat(api.get("/v1/admin-events").items())
                .extracting(event -> event.get("at").asText() + event.get("details"))
                .containsAll(released.get("adminEvents")
                        .valueStream()
                        .map(event -> event.get("at").asText() + event.get("details"))
                        .toList());
    }

    @Test // G7
    void keysReadWhatTheyDidAndNoMore() {
        var support = api.as(text("/keys/support/key"));

        assertThat(support.get("/v1/changes", "since", text("/tokens/start")).items())
                .extracting(entry -> entry.get("table").asText())
                .containsOnly("public.todos");
        support.get("/v1/changes", "table", "customers").assertProblem(403, "forbidden");
        assertThat(api.as(text("/keys/everything/key"))
                        .get("/v1/changes", "table", "customers")
                        .items())
                .isNotEmpty();
    }

    @Test // G7
    void aStoredKeyIsBoundToTheTablesThatItCouldRead() {
        var finance = api.as(text("/keys/finance/key"));
        assertThat(finance.get("/v1/changes").items())
                .as("refunds was created later, and purchases renamed before the upgrade")
                .extracting(entry -> entry.get("table").asText())
                .containsOnly("public.customers", "public.refunds");

        db.execute("alter table customers rename to clients");
        try {
            assertThat(finance.get("/v1/changes", "table", "clients").body()).contains("ann@example.com");
        } finally {
            db.execute("alter table clients rename to customers");
        }
    }

    private static String text(String pointer) {
        return released.requiredAt(pointer).asText();
    }

    private static List<JsonNode> unsealedOf(String table) {
        return sealedByThisBuild.stream()
                .filter(entry -> entry.get("table").asText().equals("public." + table))
                .toList();
    }

    /** A later build may add members to an object, and nothing else. */
    private static void assertKeeps(String path, JsonNode then, JsonNode now) {
        if (then.isObject()) {
            then.propertyStream()
                    .filter(member -> !TOKENS.contains(member.getKey()))
                    .forEach(member ->
                            assertKeeps(path + "/" + member.getKey(), member.getValue(), now.path(member.getKey())));
        } else if (then.isArray()) {
            assertThat(now).as(path).hasSameSizeAs(then);
            for (int i = 0; i < then.size(); i++) {
                assertKeeps(path + "/" + i, then.get(i), now.get(i));
            }
        } else {
            assertThat(now).as(path).isEqualTo(then);
        }
    }
}

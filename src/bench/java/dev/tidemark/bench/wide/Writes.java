package dev.tidemark.bench.wide;

import static dev.tidemark.bench.wide.Call.fixed;
import static dev.tidemark.bench.wide.Call.perRow;
import static dev.tidemark.bench.wide.Call.perTable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.bench.measure.Check;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.wide.Input.Grows;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The calls that change something, in an order in which each leaves what the later ones need. */
final class Writes {
    private static final String RXDB = "/v1/rxdb/subject/subject";
    private static final String WATERMELON = "/v1/watermelondb/subject";

    private Writes() {}

    static List<Call> ofClients() {
        return List.of(
                fixed("write, then read it", s -> {
                    String since = s.service.token("subject");
                    s.service.sql().run(Sample.UPDATE_ONE);
                    Reads.page(s.admin, "/v1/changes?table=subject&since=" + since, 1);
                }),
                perRow("client library, first load", s -> s.library.expect("load", s.rows)),
                perRow("client library, reopen", s -> s.library.expect("reopen", s.rows)),
                fixed("client library, pull one change", s -> {
                    s.service.sql().run(Sample.UPDATE_ONE);
                    s.library.expect("pull", 1);
                }),
                fixed("client library, write and sync", s -> s.library.expect("write", 0)),
                fixed("push one update", s -> {
                    JsonNode answer =
                            s.user.send("POST", "/v1/push", """
                            {"collection": "subject", "clientId": "bench", "transactions": [{"id": "%s", "mutations": [
                              {"table": "subject", "op": "update", "key": %s, "values": {"quantity": %d}, "force": true}]}]}""".formatted(UUID.randomUUID(), s.key, s.nextQuantity()));
                    Check.that(answer.at("/results/0/status").asText().equals("applied"), "The push failed: " + answer);
                }));
    }

    /** Both need a key of one column. */
    static List<Call> ofOtherProtocols() {
        return List.of(
                fixed("RxDB, pull and push", s -> {
                    JsonNode documents = s.user.json(RXDB).required("documents");
                    Check.count("documents", Sample.OWNED, documents.size());
                    String state = "{\"id\": %s, \"quantity\": %s}";
                    JsonNode id = documents.get(0).get("id");
                    JsonNode answer = s.user.send(
                            "POST",
                            RXDB,
                            "[{\"assumedMasterState\": %s, \"newDocumentState\": %s}]"
                                    .formatted(
                                            state.formatted(id, documents.get(0).get("quantity")),
                                            state.formatted(id, s.nextQuantity())));
                    Check.that(
                            answer.required("conflicts").isEmpty()
                                    && answer.required("rejected").isEmpty(),
                            "The push failed: " + answer);
                }),
                fixed("WatermelonDB, pull and push", s -> {
                    JsonNode pulled = s.user.json(WATERMELON);
                    JsonNode changes = pulled.requiredAt("/changes/subject");
                    List<JsonNode> ids = changes.findValues("id");
                    Check.count("records", Sample.OWNED, ids.size());
                    s.user.send("POST", WATERMELON + "?last_pulled_at=" + pulled.required("timestamp"), """
                            {"subject": {"created": [], "deleted": [], "updated": [
                              {"id": %s, "quantity": %d, "_changed": "quantity"}]}}""".formatted(
                                    ids.get(0), s.nextQuantity()));
                }));
    }

    static List<Call> ofAdmins() {
        return List.of(
                fixed("write, then revert it", s -> {
                    s.service.sql().run(Sample.UPDATE_ONE);
                    JsonNode answer = s.admin.send("POST", "/v1/transactions/" + s.service.seal() + "/revert", "{}");
                    Check.count("reverted rows", 1, answer.required("total").asInt());
                }),
                fixed("erase one row's column", s -> s.admin.send("POST", "/v1/erasures", """
                        {"table": "subject", "key": %s, "columns": ["quantity"]}""".formatted(s.key))),
                fixed("change a table's schema, then seal", s -> {
                    s.service.sql().run("alter table subject add extra int; alter table subject drop extra");
                    s.service.seal();
                }),
                fixed("create and revoke a key", s -> {
                    JsonNode key = s.admin.send("POST", "/v1/keys", "{\"role\": \"auditor\"}");
                    delete(s.admin, "/v1/keys/" + key.findValue("id").asText());
                }),
                fixed("save and delete a collection", s -> {
                    s.admin.send("PUT", "/v1/collections/passing", Sample.EVERYTHING);
                    delete(s.admin, "/v1/collections/passing");
                }),
                fixed("track and untrack a table", s -> {
                    s.service.track("spare");
                    delete(s.admin, "/v1/tables/spare");
                }),
                fixed("set the retention", s -> setRetention(s.admin, "P30D")),
                perTable("track a schema again", s -> s.admin.send("PUT", "/v1/schemas/others", "{}")),
                perTable("untrack a schema", s -> delete(s.admin, "/v1/schemas/others"))
                        .once(),
                new Call("retention run that purges everything", Set.of(Grows.values()), false, s -> {
                    setRetention(s.admin, "PT0.001S");
                    long purged = s.admin
                            .send("POST", "/v1/retention/run", "{}")
                            .required("entries")
                            .asLong();
                    Check.that(purged > 0, "Nothing was purged.");
                    Check.count(
                            "row changes left",
                            0,
                            s.service.sql().number("select count(*) from tidemark.log where op in ('I', 'U', 'D')"));
                }));
    }

    private static void setRetention(Http admin, String retention) throws IOException {
        admin.send("PUT", "/v1/retention", "{\"retention\": \"" + retention + "\", \"autoCleanup\": false}");
    }

    private static void delete(Http admin, String path) throws IOException {
        admin.send("DELETE", path, "");
    }
}

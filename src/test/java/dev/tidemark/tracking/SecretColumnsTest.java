package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G7: credentials stay out of the log unless an admin names them. */
@QuarkusTest
class SecretColumnsTest extends TrackingCase {
    /** A column as the files in {@code frameworks} write it. */
    private record Listed(String name, String type, boolean secret, boolean key) {
        static Listed parse(String word) {
            String[] parts = word.replaceAll("[!*]", "").split(":", -1);
            return new Listed(parts[0], parts.length > 1 ? parts[1] : "text", word.contains("!"), word.contains("*"));
        }

        String quoted() {
            return '"' + name + '"';
        }

        String value() {
            return switch (type) {
                case "text", "varchar" -> secret ? "'hunter2'" : "'plain'";
                case "text[]" -> "'{hunter2}'";
                default -> "null";
            };
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"django", "rails", "laravel", "authjs", "keycloak", "others"})
    void aFrameworksSchemaLogsNoCredentialAndAllElse(String framework) throws IOException {
        var inserts = new ArrayList<String>();
        var secretKeys = new ArrayList<String>();
        var secrets = new ArrayList<String>();
        for (String line : Files.readAllLines(Path.of("src/test/resources/frameworks", framework + ".txt"))) {
            if (line.startsWith("#")) {
                continue;
            }
            String[] words = line.split(" +", -1);
            var table = table(words[0]);
            var columns = Stream.of(words).skip(1).map(Listed::parse).toList();
            var key = columns.stream().filter(Listed::key).map(Listed::quoted).toList();
            db.execute("create table %s (%s%s)"
                    .formatted(
                            table.sql(),
                            join(columns.stream().map(column -> column.quoted() + " " + column.type())),
                            key.isEmpty() ? "" : ", primary key (" + join(key.stream()) + ")"));
            inserts.add("insert into %s values (%s)"
                    .formatted(
                            table.sql(),
                            join(columns.stream()
                                    .map(column -> column.key() && !column.secret() ? "'1'" : column.value()))));
            if (columns.stream().anyMatch(column -> column.key() && column.secret())) {
                secretKeys.add(table.toString());
            } else {
                columns.stream().filter(Listed::secret).forEach(column -> secrets.add(table + " " + column.name()));
            }
        }

        var answer = putSchema(null);
        inserts.forEach(db::execute);

        assertThat(answer.get("leftOut"))
                .extracting(out ->
                        out.get("table").asText() + " " + out.get("column").asText())
                .containsExactlyInAnyOrderElementsOf(secrets);
        assertThat(answer.get("skipped").findValuesAsText("table")).containsExactlyInAnyOrderElementsOf(secretKeys);
        assertThat(skipped(answer)).allMatch(reason -> reason.contains("is secret"));
        assertThat(history()).contains("plain").doesNotContain("hunter2");
        assertThat(api.get("/v1/sync", "schema", schema).items().toString())
                .contains("plain")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "keys"})
    void changedNamesASecretAndItsEntriesCanBeErased(String capture) {
        run("alter table @t add password text, add n int; insert into @t values (1, 'ann', 'hunter2', 0)");
        var reader = api.track(t, Map.of("capture", capture)).readerFromNow();

        run("update @t set password = 'hunter3'; update @t set password = 'hunter4', v = 'bob', n = 1");

        assertThat(reader.poll())
                .extracting(entry -> entry.get("changed").toString())
                .containsExactly(json("['password']"), json("['v','n','password']"));
        assertThat(api.get("/v1/changes", "table", t, "column", "password").items())
                .hasSize(2);
        api.post("/v1/erasures", Map.of("table", t.toString(), "key", Map.of("id", 1), "columns", List.of("v")))
                .ok();
        assertThat(history()).contains(json("['n','password']")).doesNotContain("hunter", "bob");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keepColumns", "includeColumns"})
    void namingASecretCapturesIt(String list) {
        run("alter table @t add api_key text, add password text");
        put("t", "{'%s': ['API_KEY']}".formatted(list));

        run("alter table @t rename api_key to access_key; insert into @t values (1, '', 'wanted', 'hunter2')");

        assertThat(history()).contains("wanted").doesNotContain("hunter2");
    }

    @Test
    void aChangedSecretIsInNetChangesAndCannotBeReverted() {
        run("alter table @t add password text; insert into @t values (1, 'ann', 'hunter2')");
        var reader = api.track(t).readerFromNow();
        String before = reader.token();

        run("update @t set password = 'hunter3', v = 'bob'");
        run("update @t set v = 'ann'");

        assertThat(api.get("/v1/net-changes", "table", t, "since", before).items())
                .extracting(item -> item.get("changed").toString())
                .containsExactly(json("['password']"));
        var entries = reader.poll();
        api.post("/v1/transactions/" + entries.get(1).get("version") + "/revert", null)
                .ok();
        assertThat(api.post("/v1/transactions/" + entries.get(0).get("version") + "/revert", null)
                        .assertStatus(409)
                        .detail())
                .contains("password");
    }

    @Test
    void aCredentialThatWasLoggedCanBeErasedOnceItIsLeftOut() {
        run("alter table @t add password text");
        put("t", "{'keepColumns': ['password']}");
        run("insert into @t values (1, 'ann', 'hunter2'), (2, 'bob', 'hunter3'); delete from @t where id = 2");
        put("t", "{'keepColumns': null}");
        assertThat(history()).contains("hunter2", "hunter3");

        api.post(
                        "/v1/erasures",
                        json("{'table': '%s', 'keys': [{'id': 1}, {'id': 2}], 'columns': ['password']}".formatted(t)))
                .ok();

        assertThat(history()).contains("ann", "bob").doesNotContain("hunter");
    }

    @Test
    void aSecretStaysSecretUnderAnotherNameAndInACopy() {
        run("alter table @t add password text");
        putSchema(null);

        run("alter table @t rename password to legacy; alter table @t rename v to pass_word");
        run("insert into @t values (1, 'hunter2', 'hunter3')");
        Swap.DROP_AND_RENAME.run(db, schema, () -> {});
        run("update @t set legacy = 'hunter4'");

        assertThat(history()).contains("insert").doesNotContain("hunter");
        assertThat(leftOut("t")).containsExactly("pass_word secret", "legacy secret");
    }

    @Test
    void aTableWithASecretKeyIsTrackedOnlyIfTheKeyIsKept() {
        putSchema(null);
        run("create table @logins (session_key text primary key); insert into @logins values ('hunter2')");
        run("create table @late (token text, n int); alter table @late add primary key (token)");
        run("insert into @late values ('hunter3')");

        assertThat(api.put(path(table("logins")), null)
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("keepColumns");
        assertThat(history()).doesNotContain("hunter");

        assertThat(put("logins", "{'keepColumns': ['session_key']}").get("key")).hasToString("[\"session_key\"]");
        assertThat(skipped(putSchema(null))).singleElement().asString().contains("The key of late is secret");
    }

    private static String join(Stream<String> parts) {
        return String.join(", ", parts.toList());
    }
}

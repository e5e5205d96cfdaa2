package dev.tidemark.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7: a generated column does not bring the values of a secret or excluded one into the log. */
@QuarkusTest
class DerivedColumnsTest extends TrackingCase {
    private static final String INSERT = "insert into @t (id, v, api_key) values (1, '41112222', 'HUNTER2')";

    @BeforeEach
    void addGeneratedColumns() {
        run("""
                alter table @t add api_key text, add lookup text generated always as (lower(api_key)) stored,
                  add bin text generated always as (left(v, 4) || 'x') stored, add twice int generated always as (id * 2) stored""");
        putSchema("{}");
        put("t", "{'excludeColumns': ['v']}");
    }

    @Test
    void leavesOutWhatIsGeneratedFromASecretOrExcludedColumn() {
        run("alter table @t add later text generated always as (reverse(api_key)) stored");
        run(INSERT);

        assertThat(leftOut("t"))
                .containsExactly("v table", "api_key secret", "lookup derived", "bin derived", "later derived");
        assertThat(history()).contains("\"twice\":2").doesNotContain("hunter2", "4111x", "2RETNUH");
    }

    @Test
    void logsOneThatIsKeptOrWhoseSourceIsCapturedAgain() {
        put("t", "{'keepColumns': ['lookup'], 'excludeColumns': null}");
        run(INSERT);

        assertThat(leftOut("t")).containsExactly("api_key secret");
        assertThat(history()).contains("hunter2", "4111x");
    }

    @Test
    void aRuleForAllColumnsDoesNotSendOneThatIsKeptForAuditors() {
        put("t", "{'keepColumns': ['api_key', 'bin']}");
        run(INSERT);
        api.put(
                        "/v1/collections/" + schema,
                        json(sql("{'tables': [{'table': '@t', 'where': {'id': {'equals': 1}}, 'columns': 'all'}]}")))
                .ok();

        assertThat(api.asUser("ann")
                        .get("/v1/sync", "collection", schema)
                        .items()
                        .toString())
                .contains("twice")
                .doesNotContain("hunter2", "4111x");
    }

    @Test
    void staysOutThroughRenamesAndWithoutItsExpression() {
        run(INSERT);
        run("alter table @t rename api_key to k; alter table @t rename lookup to l");
        run("alter table @t alter l drop expression; alter table @t drop k; update @t set id = 2");

        assertThat(leftOut("t")).containsExactly("v table", "l derived", "bin derived");
        assertThat(history()).doesNotContain("hunter2");
    }

    @Test
    void staysOutOfACopyWhoseColumnsAreNotGenerated() {
        run(INSERT);
        run("create table @t_new (like @t including indexes); insert into @t_new table @t");
        run("drop table @t; alter table @t_new rename to t; update @t set id = 2");

        assertThat(leftOut("t")).contains("lookup derived", "bin derived");
        assertThat(history()).doesNotContain("hunter2", "4111x");
    }

    @Test
    void theUpgradeNotesWhatTheColumnsRead() throws IOException {
        String migration = Files.readString(Path.of("src/main/resources/db/migration/V16__generated_columns.sql"));
        try (var scratch = db.begin()) {
            scratch.execute("create temp table old_state as select * from tidemark.table_state where schema_name = '%s'"
                    .formatted(schema));
            scratch.execute("update old_state set memory = memory #- '{definition,columns,3,reads}'");
            scratch.execute(migration.replace("tidemark.table_state", "old_state"));

            assertThat(
                            scratch.string(
                                    "select jsonb_path_query_array(memory, '$.definition.columns[*].reads')::text from old_state"))
                    .isEqualTo("[null, null, null, [3], [2], [1]]");
            scratch.rollback();
        }
    }
}

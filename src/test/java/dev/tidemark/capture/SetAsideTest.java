package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.ChangeReader;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One bad table or transaction stops nothing else. Here the log refuses every entry that holds the schema's name. */
@QuarkusTest
class SetAsideTest extends CaptureCase {
    @Inject
    Sealer sealer;

    private TableName other;
    private ChangeReader otherReader;

    @BeforeEach
    void poisonTheLog() {
        other = table("other");
        run("create table @other (id int primary key, v text)");
        otherReader = api.track(other).readerFromNow();
        db.execute("alter table tidemark.log add constraint %1$s check (position('bad %1$s' in after) = 0) not valid"
                .formatted(schema));
    }

    @AfterEach
    void mend() {
        db.execute("alter table tidemark.log drop constraint if exists " + schema
                + "; alter table tidemark.shape drop constraint if exists " + schema);
        await().until(() -> db.number("select count(*) from tidemark.set_aside_table") == 0);
    }

    @Test // G1, G2, G4
    void keepsATablesChangesInOrderBehindANamedGapUntilTheCauseIsGone() {
        run("create table @third (id int primary key)");
        var third = api.track(table("third")).readerFromNow();
        var reader = api.track(t).readerFromNow();
        String start = reader.token();
        try (var pause = db.begin()) {
            pause.execute("lock table tidemark.round_lock in exclusive mode");
            run("insert into @t values (1, 'before')");
            run("begin; insert into @t values (2, " + bad() + "); insert into @third values (2); commit");
            run("begin; update @t set v = repeat('x', 20000) where id = 2; insert into @other values (1); commit");
        }
        assertThat(otherReader.pollKeys()).containsExactly(1);
        run("alter table @t rename v to w; delete from @t where id = 1");
        run("insert into @other values (2)");

        assertThat(otherReader.pollKeys()).containsExactly(2);
        assertThat(Mirror.ops(reader.poll())).containsExactly("insert", "capture_interrupted");
        assertThat(Mirror.ops(third.poll())).containsExactly("capture_interrupted");
        assertThat(status(t)).isEqualTo("suspended");
        assertThat(api.get(path(t)).ok().get("problem").asText()).contains("set aside", "check constraint");
        JsonNode gap = api.get("/v1/changes", "table", t, "since", start).ok().at("/gaps/0");
        assertThat(gap.get("reason").asText()).isEqualTo("capture_interrupted");
        assertThat(gap.hasNonNull("to")).isFalse();
        assertThat(api.post(
                                "/v1/erasures",
                                Map.of("table", t.toString(), "key", Map.of("id", 2), "columns", List.of("v")))
                        .assertProblem(409, "conflict")
                        .detail())
                .contains("set aside");

        mend();
        assertThat(status(t)).isEqualTo("capturing");
        var late = reader.poll();
        assertThat(Mirror.ops(late))
                .filteredOn(op -> !op.startsWith("capture_"))
                .containsExactly("insert", "update", "ddl", "delete");
        assertThat(Mirror.ops(late)).contains("capture_restored");
        assertThat(late.get(1).at("/after/v").asText()).hasSize(20_000);
        assertThat(third.poll().get(0).get("version")).isEqualTo(late.get(0).get("version"));
        assertThat(api.get("/v1/changes", "table", t, "since", start).ok().get("gaps"))
                .allMatch(ended -> ended.hasNonNull("to"));
    }

    @Test
    void discardsWhatWaitsWhenTrackingIsStopped() {
        var reader = api.track(t).readerFromNow();
        run("insert into @t values (1, " + bad() + ")");
        assertThat(status(t)).isEqualTo("suspended");

        assertThat(api.delete(path(t)).status()).isLessThan(300);
        api.track(t);
        run("insert into @t values (2)");

        assertThat(reader.pollKeys()).containsExactly(2);
        assertThat(db.number("select count(*) from tidemark.set_aside")).isZero();
    }

    @Test // G4
    void setsAsideATableWhoseDefinitionCannotBeSealed() {
        var reader = api.track(t).readerFromNow();
        db.execute("alter table tidemark.shape add constraint %1$s check (body::text !~ 'bad_%1$s') not valid"
                .formatted(schema));
        // Only comparing the catalogs finds this change.
        db.execute(
                "select tidemark.run_own_ddl(?), tidemark.note(0, 'DOUBT', '{}')",
                sql("alter table @t add bad_" + schema + " int"));
        assertThat(status(t)).isEqualTo("suspended");
        run("insert into @t values (1); insert into @other values (1)");
        assertThat(otherReader.pollKeys()).containsExactly(1);

        mend();
        assertThat(Mirror.ops(reader.poll()))
                .containsSubsequence("capture_interrupted", "ddl", "insert", "capture_restored");
    }

    @Test
    void suspendsOnlyTheTableWhoseTypesAreTooNestedToDescribe() {
        String field = "text";
        for (String type : List.of("@inner", "@middle", "@outer")) {
            String of = field;
            run("create type " + type
                    + IntStream.range(0, 60)
                            .mapToObj(number -> "f" + number + " " + of)
                            .collect(Collectors.joining(", ", " as (", ")")));
            field = type;
        }
        api.track(t);
        run("alter table @t add deep @outer; insert into @t values (1); insert into @other values (1)");

        assertThat(otherReader.pollKeys()).containsExactly(1);
        var described = api.get(path(t)).ok();
        assertThat(described.get("status").asText()).isEqualTo("suspended");
        assertThat(described.get("problem").asText()).contains("20,000 nested fields");

        run("alter table @t drop deep");
        await().until(() -> api.get(path(t)).ok().get("status").asText().equals("capturing"));
    }

    @Test
    void goesOnSealingAfterAWatcherThrowsAnError() {
        var calls = new AtomicInteger();
        try (var watch = sealer.watch(head -> {
            calls.incrementAndGet();
            throw new AssertionError("Thrown on purpose");
        })) {
            db.insert(other, 1);
            await().until(() -> calls.get() > 0);
        }
        db.insert(other, 2);

        assertThat(otherReader.pollKeys()).containsExactly(1, 2);
        api.get("/q/health/live").assertStatus(200);
    }

    private String bad() {
        return "'bad " + schema + "'";
    }

    private String status(TableName table) {
        return api.get(path(table)).ok().get("status").asText();
    }
}

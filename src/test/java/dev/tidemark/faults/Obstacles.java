package dev.tidemark.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Things that could stop sealing though nothing has crashed. Each stays in place until the workload has got on past it. */
final class Obstacles {
    /** Tracked beside the workload's tables, which must not notice what happens to it. */
    static final String SCHEMA = "create table troubled (id serial primary key, note text)";

    private final TestDatabase db;
    private final Supplier<TestApi> api;
    private final Runnable awaitProgress;

    Obstacles(TestDatabase db, Supplier<TestApi> api, Runnable awaitProgress) {
        this.db = db;
        this.api = api;
        this.awaitProgress = awaitProgress;
    }

    void leaveAnAnalyzeOpen() {
        try (var maintenance = db.begin()) {
            maintenance.execute("analyze");
            awaitProgress.run();
        }
    }

    /** The insert is larger than the sealer's {@code work_mem}. */
    void limitTemporaryFilesAndTime() {
        var limits = Map.of(
                "temp_file_limit", "1MB", "statement_timeout", "2s", "idle_in_transaction_session_timeout", "2s");
        limits.forEach((name, value) -> db.execute("alter system set " + name + " = '" + value + "'"));
        db.execute("select pg_reload_conf()");
        await().until(() -> db.string("show temp_file_limit").equals("1MB"));
        db.execute("""
                begin; set local statement_timeout = 0;
                insert into ledger (note) select repeat('x', 3000) from generate_series(1, 21000); commit""");
        await().until(() -> api.get().get("/v1/token").status() == 200);
        awaitProgress.run();
        limits.keySet().forEach(name -> db.execute("alter system reset " + name));
        db.execute("select pg_reload_conf()");
        await().until(() ->
                db.string("show idle_in_transaction_session_timeout").equals("0"));
    }

    void refuseOneTransaction() {
        var reader = api.get().readerFromNow("table", "troubled");
        db.execute("alter table tidemark.log add constraint refusal check (position('poison' in after) = 0) not valid");
        List<Integer> written = List.of(insert("poison"), insert("behind it"));
        awaitStatus("suspended");
        awaitProgress.run();
        db.execute("alter table tidemark.log drop constraint refusal");
        awaitStatus("capturing");
        assertThat(reader.pollKeys()).isEqualTo(written);
    }

    void nestCompositeTypes() {
        String field = "text";
        for (String type : List.of("small", "medium", "large")) {
            String of = field;
            db.execute(IntStream.range(0, 60)
                    .mapToObj(number -> "f" + number + " " + of)
                    .collect(Collectors.joining(", ", "create type " + type + " as (", ")")));
            field = type;
        }
        db.execute("alter table troubled add deep large");
        awaitStatus("suspended");
        awaitProgress.run();
        db.execute("alter table troubled drop deep; drop type large, medium, small");
        awaitStatus("capturing");
    }

    private int insert(String note) {
        return (int) db.number("insert into troubled (note) values (?) returning id", note);
    }

    private void awaitStatus(String status) {
        await().until(() ->
                api.get().get("/v1/tables/troubled").ok().get("status").asText().equals(status));
    }
}

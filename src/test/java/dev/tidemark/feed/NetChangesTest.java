package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Sql;
import dev.tidemark.log.Position;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class NetChangesTest extends OneTable {
    @Inject
    Sealer sealer;

    @Inject
    LogStore log;

    @Test
    void givesOneItemPerKeyAndNoneForChangesThatCancelOut() {
        write("insert into % select i, 'old', 0 from generate_series(1, 4) i");
        String since = feed.token();
        write("insert into % values (5), (6); update % set v = 'new'");
        write("update % set v = 'old' where id = 1; delete from % where id in (3, 4, 5)");
        write("insert into % values (4, 'again', 0)");
        write("select set_config('tidemark.actor', 'ann', true); update % set n = 1 where id = 2");

        var items = feed.netChanges("since", since);

        assertThat(Feed.summaries(items)).containsExactly("insert 6", "delete 3", "update 4", "update 2");
        assertThat(items.get(1).at("/before/v").asText()).isEqualTo("old");
        assertThat(items.get(2).get("createdVersion")).isEqualTo(items.get(2).get("version"));
        assertThat(items.get(3).get("createdVersion").isNull()).isTrue();
        assertThat(items.get(3).get("changed")).isEqualTo(TestJson.parse("[\"v\", \"n\"]"));
        assertThat(items.get(3).get("actor").asText()).isEqualTo("ann");
        assertThat(feed.netChanges("since", since, "limit", 1)).isEqualTo(items);
    }

    @Test
    void manyWindowsGiveWhatOneWindowGives() {
        write("insert into % select i, 'a', 0 from generate_series(1, 400) i");
        String since = feed.token();
        write("insert into % select i, 'a', 0 from generate_series(401, 600) i");
        write("delete from % where mod(id, 7) = 0; insert into % select i, 'b', 0 from generate_series(14, 600, 14) i");
        for (int step = 1; step <= 4; step++) {
            write("update % set n = n + 1 where mod(id, " + step + ") = 0");
        }
        write("update % set n = 0 where id < 100");

        var whole = feed.netChanges("since", since, "limit", 5000);

        assertThat(whole).hasSizeBetween(450, 599);
        assertThat(feed.netChanges("since", since, "limit", 37)).isEqualTo(whole);
        assertThat(feed.netChanges("since", since, "limit", 200)).isEqualTo(whole);
    }

    @Test
    void supersededEntriesThatTheDatabaseSkipsStillCount() {
        write("insert into % select i, 'a', 0 from generate_series(1, 600) i");
        String since = feed.token();
        write("update % set n = 1; insert into % select i, 'a', 0 from generate_series(601, 1500) i");
        write(
                "delete from % where mod(id, 7) = 0; insert into % select i, 'b', 0 from generate_series(14, 1500, 14) i");
        write("update % set n = 2; update % set n = 0 where mod(id, 3) = 0");
        String until = feed.token();
        write("update % set v = 'beyond the range'");

        var whole = feed.netChanges("since", since, "until", until, "limit", 5000);

        assertThat(whole).hasSizeBetween(1000, 1499);
        assertThat(feed.netChanges("since", since, "until", until, "limit", 100))
                .isEqualTo(whole);
    }

    @Test
    void aSkippedEntryInsideAWindowStillGivesTheOldRow() {
        write("insert into % select i, 'a', 0 from generate_series(1, 200) i");
        String since = feed.token();
        write("update % set n = 1");
        write("update % set n = 2 where id > 100; update % set n = 2 where id <= 55");

        assertThat(feed.netChanges("since", since, "limit", 100))
                .hasSize(200)
                .allMatch(item -> item.at("/before/n").asInt(-1) == 0);
    }

    @Test
    void aSampledInsertDoesNotHideALaterOne() {
        write("insert into % select generate_series(1, 100)");
        write("do $$ begin for i in 1.." + LogQuery.SAMPLE_EVERY + " loop"
                + " insert into % values (0); update % set n = 1 where id = 0; delete from % where id = 0;"
                + " end loop; end $$");
        db.insert(table, 0);
        long created = feed.page("/v1/token").get("version").asLong();
        write("update % set n = 2 where id = 0; update % set n = 2 where id > 0");

        var item = feed.page("/v1/net-changes", "since", start, "limit", 1).at("/items/0");

        assertThat(item.at("/key/id").asInt(-1)).isZero();
        assertThat(item.get("createdVersion").asLong()).isEqualTo(created);
    }

    @Test
    void aHotTableIsNotSearchedFarBeyondWhatAPageTakes() {
        write("insert into % select generate_series(1, 1000), 'a', 0;" + "update % set n = n + 1;".repeat(10));
        var head = sealer.awaitFresh();
        var query = LogQuery.of(
                List.of(head.catalog().require(table).id()), Position.ORIGIN, Position.endOf(head.version()));
        String descents = "select pg_stat_get_xact_numscans('tidemark.log_by_row'::regclass)";

        long spent = log.snapshot(connection -> {
            long before = Sql.one(connection, descents, row -> row.getLong(1));
            try (var entries = log.open(connection, query.withoutSuperseded().expecting(1000))) {
                assertThat(entries.next()).isNotNull();
            }
            return Sql.one(connection, descents, row -> row.getLong(1)) - before;
        });

        assertThat(spent).isLessThan(3 * LogQuery.SAMPLE_EVERY);
    }

    @Test
    void theFirstPageFixesTheRange() {
        write("insert into % values (1, 'a'), (2, 'a')");
        var first = feed.page("/v1/net-changes", "since", start, "limit", 1);
        write("update % set v = 'b' where id = 2");

        var second = feed.page("/v1/net-changes", "cursor", first.get("next").asText());

        assertThat(second.at("/items/0/after/v").asText()).isEqualTo("a");
        assertThat(second.get("until")).isEqualTo(first.get("until"));
        assertThat(Feed.summaries(feed.netChanges("since", second.get("until").asText())))
                .containsExactly("update 2");
    }

    @Test
    void aTruncateComesFirstAndThenWhatFollowed() {
        db.insert(table, 1);
        String since = feed.token();
        write("insert into % values (2); truncate %; insert into % values (3); truncate %");
        write("insert into % values (1), (2); update % set n = 1 where id = 1");

        assertThat(Feed.summaries(feed.netChanges("since", since, "limit", 1)))
                .containsExactly("truncate", "insert 2", "insert 1");
    }

    @Test
    void comparesAcrossRenamedAddedAndDroppedColumns() {
        write("insert into % values (1, 'a', 1), (2, 'a', 1)");
        String since = feed.token();
        write("update % set v = 'b', n = 2");
        write("alter table % rename v to w; alter table % drop n; alter table % add v text");
        write("update % set w = 'a' where id = 1; update % set w = 'a', v = 'x' where id = 2");

        var items = feed.netChanges("since", since);

        assertThat(Feed.summaries(items)).containsExactly("update 2");
        assertThat(items.get(0).get("changed")).isEqualTo(TestJson.parse("[\"v\"]"));
    }

    @Test
    void aTableWithoutImagesListsEveryColumnThatChanged() {
        var keys = db.createTable("id int primary key, a int, b int, c int");
        db.execute("insert into " + keys.sql() + " values (1, 0, 0, 0), (2, 0, 0, 0)");
        api.track(keys, "{\"capture\": \"keys\"}");
        for (String change : List.of("a = 1", "b = 1", "a = 0")) {
            db.execute("update " + keys.sql() + " set " + change);
        }

        assertThat(new Feed(api, "table", keys).netChanges("limit", 1))
                .extracting(item -> item.get("changed") + " " + item.get("after"))
                .containsExactly("[\"a\",\"b\"] null", "[\"a\",\"b\"] null");
    }

    @Test // G4
    void aResetInsideTheRangeIsAnErrorButTheStartOfTrackingIsNot() {
        db.insert(table, 1, "a");
        assertThat(Feed.summaries(feed.netChanges("from", "2001-01-01"))).containsExactly("insert 1");

        write("alter table % alter id type int using id + 1");

        feed.get("/v1/net-changes", "since", start).assertProblem(410, "history_incomplete");
    }

    @Test
    void aKeylessTableIsRefusedWhereItMatters() {
        var keyless = db.createTable("v text");
        api.track(keyless);
        var everything = new Feed(api);
        String since = everything.token();
        write("insert into % values (1), (2)");

        api.get("/v1/net-changes", "table", keyless).assertProblem(422, "key_required");
        assertThat(everything.netChanges("since", since)).hasSize(2);
        db.insert(keyless, "x");
        everything.get("/v1/net-changes", "since", since, "limit", 1).assertProblem(422, "key_required");
    }
}

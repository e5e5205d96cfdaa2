package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

/** Large pages are read ahead, and their net changes come from an outline. Neither may show in an answer. */
@QuarkusTest
class LargePagesTest extends OneTable {
    @Test // G3
    void aPageHasTheCommitsMadeAfterThePageBefore() {
        write("insert into % select generate_series(1, 3000)");
        String next = feed.page("/v1/changes", "since", start, "limit", 2000)
                .get("next")
                .asText();
        db.insert(table, 3001);

        assertThat(Feed.summaries(feed.changes("since", next, "limit", 2000)))
                .hasSize(1001)
                .endsWith("insert 3001");
    }

    @Test
    void aPageFollowsItsOwnFiltersNotThoseOfThePageBefore() {
        write("insert into % select generate_series(1, 3000); delete from % where id = 7");
        String until = feed.token();
        String next = feed.page("/v1/changes", "since", start, "until", until, "limit", 2000)
                .get("next")
                .asText();

        assertThat(Feed.summaries(feed.changes("since", next, "until", until, "limit", 2000, "op", "delete")))
                .containsExactly("delete 7");
        assertThat(feed.changes("since", next, "until", until, "limit", 2000)).hasSize(1001);
    }

    @Test // G4
    void aPurgeReachesAClientThatIsCatchingUp() {
        write("insert into % select generate_series(1, 6000)");
        String until = feed.token();
        String next = start;
        for (int page = 0; page < 2; page++) {
            next = feed.page("/v1/changes", "since", next, "until", until, "limit", 1500)
                    .get("next")
                    .asText();
        }

        api.track(table, "{\"retention\": \"PT0S\"}");
        api.post("/v1/retention/run", null).ok();

        feed.get("/v1/changes", "since", next, "until", until, "limit", 1500).assertProblem(410, "token_expired");
    }

    @Test
    void netChangesAreTheSameWhateverTheLimit() {
        var other = db.createTable("id int primary key");
        api.track(other);
        write("insert into % select id, 'old', 0 from generate_series(1, 3000) id");
        feed = new Feed(api, "table", table, "table", other);
        start = feed.token();
        db.insert(other, 1);
        write("update % set n = 1 where mod(id, 2) = 0; insert into % select generate_series(3001, 5000)");
        db.execute("truncate " + other.sql() + "; insert into " + other.sql() + " values (2)");
        write("delete from % where mod(id, 3) = 0");
        write("insert into % select generate_series(9, 5000, 9), 'old', 0");
        write("update % set v = 'new' where mod(id, 5) = 0; update % set n = 0 where mod(id, 4) = 0");
        write("update % set id = -id where mod(id, 11) = 0");

        var probed = feed.netChanges("since", start, "limit", 1000);
        assertThat(probed).hasSizeGreaterThan(3000);
        assertThat(feed.netChanges("since", start, "limit", 2000)).isEqualTo(probed);
        assertThat(feed.netChanges("since", start, "limit", 50_000)).isEqualTo(probed);
    }
}

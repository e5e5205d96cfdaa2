package dev.tidemark.archive;

import static dev.tidemark.subscription.Subscribed.summaries;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.feed.Feed;
import dev.tidemark.subscription.Subscribed;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchiveRewindIT extends DirectoryArchive {
    @Test
    void aSubscriptionThatIsRewoundIntoTheArchiveGetsAllAgain() {
        var table = tables.create(COLUMNS);
        String start = new Feed(api, "table", table).token();
        try (var subscribed = Subscribed.to(api, "{'tables': ['%s']}", table)) {
            tables.write(table, "insert into % values (1), (2); truncate %; alter table % add m int");
            tables.write(table, "insert into % values (3); update % set id = 4; delete from %");
            var delivered = subscribed.drain();
            assertThat(delivered).hasSize(8);
            tables.archive(table);

            for (String place :
                    List.of(start, delivered.get(0).get("committedAt").asText())) {
                subscribed.rewind(place).ok();
                assertThat(subscribed.drain()).isEqualTo(delivered);
                assertThat(subscribed.state()).isEqualTo("active");
            }
        }
    }

    @Test
    void aSnapshotWhoseMomentIsArchivedMeanwhileBeginsAgain() {
        var table = tables.create(COLUMNS);
        tables.write(table, "insert into % values (1), (2), (3)");
        try (var subscribed = Subscribed.to(api, "{'tables': ['%s'], 'start': 'snapshot', 'maxLag': 'PT0S'}", table)) {
            subscribed.take(1);
            tables.write(table, "delete from % where id = 2");
            tables.archive(table);

            assertThat(summaries(subscribed.drain())).containsExactly("delete 2", "reset", "snapshot 1", "snapshot 3");
        }
    }

    @Test
    void aPartialResumeAfterThePurgeOfArchivedEntriesLoadsAgain() {
        var table = tables.create(COLUMNS);
        tables.write(table, "insert into % values (1), (2)");
        try (var subscribed = Subscribed.to(api, "{'tables': ['%s'], 'start': 'snapshot', 'maxLag': 'PT0S'}", table)) {
            subscribed.drain();
            tables.write(table, "delete from % where id = 2");
            tables.archive(table);
            api.track(table, Map.of("retention", "PT0S"));
            tables.run();
            assertThat(subscribed.state()).isEqualTo("failed");

            subscribed.post("resume", "partial", true).ok();
            assertThat(summaries(subscribed.drain())).containsExactly("reset", "snapshot 1");
            assertThat(subscribed.status().at("/gaps/0/reason").asText()).isEqualTo("purged");
        }
    }
}

package dev.tidemark.log.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.Database;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Head;
import dev.tidemark.log.Op;
import dev.tidemark.log.Times;
import dev.tidemark.log.write.UnchainedEntries;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ChainAfterFailoverTest {
    @Inject
    TestApi api;

    @Inject
    TestDatabase db;

    @Inject
    Sealer sealer;

    @Inject
    Database database;

    @Test
    void dropsEntriesFromBeforeTheFailoverEvenIfTheirCommitLooksTheSame() {
        var table = db.createTable("id int primary key");
        api.track(table);
        new Chain(database, new UnchainedEntries()).digest(sealer.awaitFresh());
        db.insert(table, 1);
        Head head = sealer.awaitFresh();
        var shape = head.catalog().require(table).shape();
        long micros = Times.micros(head.committedAt());
        var lost = IntStream.range(0, Block.MAX_ENTRIES)
                .mapToObj(position -> new Entry(
                        head.version(),
                        position,
                        micros,
                        shape,
                        Op.TRUNCATE,
                        null,
                        null,
                        null,
                        null,
                        0,
                        0,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null))
                .toList();
        var memory = new UnchainedEntries();
        memory.add(
                head.version() - 1,
                new Head(head.version(), head.committedAt(), head.checkedAt(), "the old primary", head.catalog()),
                lost);

        new Chain(database, memory).catchUp(head.version());

        assertThat(api.post("/v1/integrity/verify", null).ok().get("intact").asBoolean())
                .isTrue();
    }
}

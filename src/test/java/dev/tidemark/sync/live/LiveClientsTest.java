package dev.tidemark.sync.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.sync.source.Interest;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.AbstractList;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class LiveClientsTest {
    @Inject
    TestApi api;

    @Inject
    TestDatabase db;

    @Inject
    LiveClients clients;

    @Inject
    Sealer sealer;

    @Test
    void answersAClientWhoseAdmissionThrowsAnErrorAndGoesOnWakingOthers() {
        var table = db.createTable("id int primary key");
        api.track(table);
        var head = sealer.awaitFresh();
        int tableId = head.catalog().require(table).id();
        var broken = new Waiter(head, head.version(), Map.of());
        broken.interests.put(tableId, new Interest.Each(new AbstractList<>() {
            @Override
            public Interest get(int index) {
                throw new StackOverflowError("Thrown on purpose");
            }

            @Override
            public int size() {
                return 1;
            }
        }));
        var sound = new Waiter(head, head.version(), Map.of());
        sound.interests.put(tableId, Interest.everyRow());

        await().until(clients.await(broken)::isDone);
        var woken = clients.await(sound);
        db.insert(table, 1);

        await().until(woken::isDone);
        assertThat(woken).isCompleted();
    }
}

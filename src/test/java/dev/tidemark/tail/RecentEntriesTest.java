package dev.tidemark.tail;

import static org.awaitility.Awaitility.await;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@QuarkusTest
class RecentEntriesTest {
    @Inject
    TestApi api;

    @Inject
    TestDatabase db;

    @Inject
    RecentEntries recent;

    @Test
    void goesOnTellingAListenerWhoseFirstCallThrewAnError() {
        var table = db.createTable("id int primary key");
        api.track(table);
        var calls = new AtomicInteger();

        try (var watch = recent.follow(tail -> {
            if (calls.incrementAndGet() == 1) {
                throw new AssertionError("Thrown on purpose");
            }
        })) {
            await().until(() -> calls.get() > 0);
            db.insert(table, 1);
            await().until(() -> calls.get() > 1);
        }
    }
}

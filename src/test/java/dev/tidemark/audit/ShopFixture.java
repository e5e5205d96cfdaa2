package dev.tidemark.audit;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a {@link Shop} on the shared service. */
abstract class ShopFixture {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    Shop shop;

    @BeforeEach
    void openShop() {
        shop = new Shop(db, api);
    }
}

package dev.tidemark.migration;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import jakarta.inject.Inject;

/** Makes tables on the shared service, whose role has event triggers. */
abstract class MigrationCase {
    static final String TWO_ROWS =
            "create table @t (id int primary key, v text); insert into @t values (1, 'a'), (2, 'b')";

    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    Migrated track(String creation) {
        return new Migrated(db, api, creation);
    }

    Migrated track(String creation, String options) {
        return new Migrated(db, api, creation, options);
    }
}

package dev.tidemark.sync;

import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an empty {@link Workspace} on the shared service. */
abstract class WorkspaceFixture {
    @Inject
    TestDatabase db;

    @Inject
    TestApi api;

    Workspace app;

    @BeforeEach
    void createWorkspace() {
        app = new Workspace(api, db);
    }
}

package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestCluster;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many clients ask a service with a 256 MB heap for the largest pages at once, and then read nothing. */
class CrowdIT {
    private static final int CLIENTS = 150;

    private static ServiceProcess service;
    private static TableName table;

    @BeforeAll
    static void start() {
        var db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db);
        table = service.api()
                .track(db.createTable("id int primary key, v text"))
                .table();
        db.execute("insert into " + table + " select id, repeat('x', 1500) from generate_series(1, 6000) id");
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/changes", "/v1/changes/stream", "/v1/net-changes", "/v1/sync", "/v1/rows"})
    void servesThemAllAndThenFullPagesAgain(String path) throws Exception {
        var api = service.api();
        var threads = Executors.newFixedThreadPool(CLIENTS);
        var sockets = new ArrayList<Socket>();
        try {
            Callable<Socket> client = () -> api.openStalled(path, "table", table, "limit", 50_000);
            for (var opened : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
                sockets.add(opened.get());
            }
            assertThat(api.get("/v1/changes", "table", table).items()).isNotEmpty();
        } finally {
            threads.shutdown();
            for (Socket socket : sockets) {
                socket.close();
            }
        }

        await().until(() ->
                api.get("/v1/changes", "table", table, "limit", 50_000).body().length() > 6_000_000);
        assertThat(service.output()).doesNotContain("OutOfMemoryError");
    }
}

package dev.tidemark.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The chain hashes the entries that the sealer hands over. Verification reads the log, and must find the same. */
class ChainFromMemoryIT {
    private static TestDatabase db;
    private static ServiceProcess service;
    private static TestApi api;
    private static Shop shop;

    private TableName table;

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db, Map.of("QUARKUS_SCHEDULER_ENABLED", "false"));
        api = service.api();
        shop = new Shop(db, api);
    }

    @AfterAll
    static void stop() {
        service.close();
        db.close();
    }

    @BeforeEach
    void startFromAWholeChain() {
        table = shop.tracked("id int primary key");
        // A table's first row begins an epoch, which would empty the memory in the middle of a test.
        shop.commit("insert into %s values (0)", table);
        extendTheChain();
    }

    @Test
    void everyKindOfEntryHashesAsItIsStored() {
        var keyed = shop.tracked("id int primary key, v text, doc json, password text");
        var keyless = shop.tracked("v text");
        var keysOnly = db.createTable("id int primary key, v text");
        api.put("/v1/tables/" + keysOnly, "{\"capture\": \"keys\"}").ok();
        shop.commit("""
                insert into %1$s values (1, repeat('x', 20000), '{"a":  1}', 's'), (2, '😀', null, null);
                insert into %2$s values ('a'); insert into %3$s values (0)""", keyed, keyless, keysOnly);
        long version = shop.commit("""
                set local tidemark.actor = 'änn'; set local tidemark.context = '{"a": [1, "é"]}';
                update %1$s set doc = '{"a": 2}', password = 't' where id = 1;
                update %1$s set password = 'u' where id = 2;
                update %1$s set id = 3 where id = 2;
                delete from %1$s where id = 1;
                update %2$s set v = 'b'; delete from %2$s;
                update %3$s set v = 'b'; delete from %3$s""", keyed, keyless, keysOnly);
        fillABlock();

        assertIsChainedFromMemory(version);
    }

    @Test
    void aHoleBeforeTheEntriesInMemoryIsReadFromTheLog() {
        shop.commit("insert into %s values (-1)", table);
        shop.tracked("id int primary key");

        assertIsChainedFromMemory(fillABlock());
    }

    @Test
    void entriesThatTheLogHasLostAreNotChained() {
        long lost = fillABlock();
        db.execute(
                "delete from tidemark.log where version = ?; delete from tidemark.commit where version = ?",
                lost,
                lost);
        extendTheChain();

        assertThat(shop.commit("insert into %s values (-1)", table)).isEqualTo(lost);
        assertThat(isIntact()).isTrue();
    }

    /** A chain that read the log would take in an edit made before it got there. */
    private static void assertIsChainedFromMemory(long version) {
        String edit = "update tidemark.log set db_user = reverse(db_user) where position = 0 and version = " + version;
        db.execute(edit);
        extendTheChain();
        boolean intactWhileEdited = isIntact();
        db.execute(edit);

        assertThat(intactWhileEdited).isFalse();
        assertThat(isIntact()).isTrue();
    }

    private long fillABlock() {
        db.execute("insert into " + table.sql() + " select generate_series(1, 4096)");
        return api.get("/v1/token").ok().get("version").asLong();
    }

    private static void extendTheChain() {
        api.get("/v1/integrity/digest").ok();
    }

    private static boolean isIntact() {
        return api.post("/v1/integrity/verify", null).ok().get("intact").asBoolean();
    }
}

package dev.tidemark.feed;

import static org.assertj.core.api.Assertions.assertThat;

import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
class MovedTableTest extends OneTable {
    private String schema;
    private String beforeMove;
    private String moved;

    @BeforeEach
    void moveATableOutOfItsSchema() {
        schema = db.createSchema();
        table = db.createTable(schema, "id int primary key, v text");
        api.put("/v1/schemas/" + schema, "{}").ok();
        feed = new Feed(api, "schema", schema);
        start = feed.token();
        write("insert into % values (1); update % set v = 'a'");
        beforeMove = feed.token();
        String other = db.createSchema();
        moved = other + "." + table.name();
        write("insert into % values (2); alter table % set schema " + other + "; insert into " + moved + " values (3)");
    }

    @Test // G4
    void aSchemaKeepsATablesEntriesUpToTheMove() {
        assertThat(Feed.summaries(feed.changes("since", start, "limit", 1)))
                .containsExactly("insert 1", "update 1", "insert 2", "ddl");
        assertThat(Feed.summaries(feed.changes("since", start, "order", "desc")))
                .containsExactly("ddl", "insert 2", "update 1", "insert 1");
        assertThat(Feed.summaries(feed.changes("since", start, "column", "v"))).containsExactly("update 1");
        assertThat(feed.page("/v1/ddl", "since", start)
                        .at("/items/0/diff/name/to")
                        .asText())
                .isEqualTo(moved);
    }

    @Test // G4
    void aSchemaKeepsATablesTransactionsUpToTheMove() {
        assertThat(feed.get("/v1/transactions", "since", start).items().stream()
                        .mapToInt(transaction -> transaction.get("entries").asInt())
                        .sum())
                .isEqualTo(3);
    }

    @Test // G4
    void netChangesEndBeforeTheMoveOrAreRefused() {
        assertThat(Feed.summaries(feed.netChanges("since", start, "until", beforeMove)))
                .containsExactly("insert 1");
        assertThat(feed.get("/v1/net-changes", "since", start).status()).isEqualTo(410);

        String afterMove = feed.token();
        db.execute("insert into " + moved + " values (4)");
        assertThat(feed.netChanges("since", afterMove)).isEmpty();
    }

    @Test
    void aTableThatReturnsBringsItsHistory() {
        db.execute("alter table " + moved + " set schema " + schema);

        assertThat(Feed.summaries(feed.changes("since", beforeMove)))
                .containsExactly("insert 2", "ddl", "insert 3", "ddl");
    }
}

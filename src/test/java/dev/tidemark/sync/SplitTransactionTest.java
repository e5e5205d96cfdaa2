package dev.tidemark.sync;

import static dev.tidemark.testing.SyncClient.summary;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7 where a page ends inside a transaction. Row 1 is Ann's and row 2 is Bob's. */
@QuarkusTest
class SplitTransactionTest extends WorkspaceFixture {
    private static final String PAGE_BREAK =
            "; insert into $.todos select max(id) + 100, 'ann' from $.todos; insert into $.todos select max(id) + 100, 'ann' from $.todos;";

    private SyncClient ann;

    @BeforeEach
    void insertRows() {
        app.run("insert into $.todos values (1, 'ann', 'a'), (2, 'bob', 'b')");
        ann = app.synced("ann");
    }

    @Test
    void sendsNoKeyOfARowThatWasTheUsersOnlyInsideATransaction() {
        app.run("update $.todos set owner = 'ann' where id = 2; insert into $.todos values (3, 'ann')" + PAGE_BREAK
                + "update $.todos set owner = 'bob' where id = 2; delete from $.todos where id = 3");

        assertThat(summary(catchUp())).doesNotContain("upsert 2", "delete 2", "upsert 3", "delete 3");
    }

    @Test
    void sendsNoValueThatWasNeverCommitted() {
        app.run("update $.todos set owner = 'ann', title = 'passing' where id = 2" + PAGE_BREAK
                + "update $.todos set title = 'final' where id = 2");

        assertThat(catchUp()).asString().doesNotContain("passing");
    }

    @Test
    void deletesARowThatLeavesInALaterStep() {
        app.run("update $.todos set memo = 's' where id = 1" + PAGE_BREAK
                + "update $.todos set owner = 'bob' where id = 1");

        assertThat(summary(catchUp())).contains("delete 1");
    }

    @Test
    void keepsAnEditWhoseLastStepIsToAHiddenColumn() {
        app.run("update $.todos set title = 'new' where id = 1" + PAGE_BREAK
                + "update $.todos set memo = 's' where id = 1");

        assertThat(catchUp()).asString().contains("new");
    }

    private List<JsonNode> catchUp() {
        var items = ann.sync("limit", 1);
        assertThat(ann.rows(app.todos)).isEqualTo(app.rows("select id, owner, title from $.todos where owner = 'ann'"));
        return items;
    }
}

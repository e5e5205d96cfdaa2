package dev.tidemark.feed;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import jakarta.inject.Inject;
import org.junit.jupiter.api.BeforeEach;

/** For tests of one new, tracked table: {@code (id int primary key, v text, n int)}. */
public abstract class OneTable {
    @Inject
    protected TestDatabase db;

    @Inject
    protected TestApi api;

    protected TableName table;
    protected Feed feed;

    /** A token from just after tracking began. */
    protected String start;

    @BeforeEach
    protected void trackATable() {
        table = db.createTable("id int primary key, v text, n int");
        api.track(table);
        feed = new Feed(api, "table", table);
        start = feed.token();
    }

    /** One transaction, in which % stands for the table. */
    protected void write(String sql) {
        db.execute(sql.replace("%", table.sql()));
    }
}

package dev.tidemark.push;

import static dev.tidemark.push.Device.OWN_ROWS;
import static dev.tidemark.push.Device.delete;
import static dev.tidemark.push.Device.insert;
import static dev.tidemark.push.Device.transaction;
import static dev.tidemark.push.Device.update;
import static dev.tidemark.push.Device.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestDatabase;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A device that was offline through a migration still gets its queue in. */
@QuarkusTest
class OldAppTest extends PushFixture {
    private static final String SEEN = "'owner': 'ann', 'title': 'milk', 'done': false";

    @BeforeEach
    void insertTodo() {
        db.insert(todos, 1, "ann", "milk");
    }

    @Test
    void formerNamesOfColumnsAndTablesAreUnderstood() {
        String renamed = TestDatabase.uniqueName("t");
        db.execute("""
                alter table %1$s rename title to label; alter table %1$s rename id to todo_id;
                alter table %1$s rename label to name; alter table %1$s add title text; alter table %1$s rename to %2$s""".formatted(todos.sql(), renamed));

        var result = ann.expect(
                "applied", update(1, "'title': 'tea'", "'title': 'milk'"), insert("'owner': 'ann', 'label': 'egg'"));
        var stale = ann.expect("conflict", update(1, "'title': 'rice'", "'title': 'milk'"));

        assertThat(result.at("/rows/0/table").asText()).isEqualTo("public." + renamed);
        assertThat(stale.at("/conflict/columns")).hasToString("[\"name\"]");
        assertThat(db.strings("select concat(name, title) from " + renamed + " order by todo_id"))
                .containsExactly("tea", "egg");
        ann.expect("rejected", insert("'owner': 'ann', 'label': 'a', 'name': 'b'"));
    }

    @Test
    void aColumnAddedSinceIsNotComparedAndADroppedOneIsIgnored() {
        ann.saveRules(api, with("'columns': 'all'", OWN_ROWS));
        db.execute("alter table %s add archived bool not null default false, add rank int default 1, drop done"
                .formatted(todos.sql()));

        ann.expect("rejected", update(1, "'done': true", "'done': false"));
        ann.expect("conflict", delete(1, "'owner': 'ann', 'title': 'milk', 'rank': 1"));
        ann.expect("conflict", delete(1, SEEN.replace("milk", "old")));
        ann.expect("applied", delete(1, SEEN));

        assertThat(column("id")).isEmpty();
    }

    @Test
    void aBaseMayHoldBothAColumnAndTheOneThatTookItsName() {
        ann.saveRules(api, with("'columns': 'all'", OWN_ROWS));
        db.execute("alter table %s add new_title text default 'MILK'".formatted(todos.sql()));
        db.execute("alter table %1$s drop title cascade; alter table %1$s rename new_title to title"
                .formatted(todos.sql()));

        ann.expect("conflict", delete(1, SEEN + ", 'new_title': 'EGG'"));
        ann.expect("applied", delete(1, SEEN + ", 'new_title': 'MILK'"));
    }

    @Test
    void aMapOfNamesKeepsARenameFromDevices() {
        ann.saveRules(
                api, with("'columns': {'todoId': 'id', 'done': 'title', 'title': 'done', 'by': 'owner'}", OWN_ROWS));
        db.execute("alter table " + todos.sql() + " rename title to label");
        var create = transaction("t1", with("'ref': 'r'", insert("'by': 'ann', 'done': 'egg'")));

        var result = ann.push(create).get(0);
        var conflict =
                ann.expect("conflict", update(1, "'done': 'x'", "'done': 'y'").replace("'id'", "'todoId'"));

        assertThat(result.at("/rows/0/row"))
                .as("%s", result)
                .hasToString("{\"todoId\":100,\"by\":\"ann\",\"done\":\"egg\",\"title\":false}");
        assertThat(result.at("/rows/0/changed")).hasToString("[\"todoId\",\"by\",\"done\",\"title\"]");
        assertThat(result.path("refs")).hasToString("{\"r\":{\"todoId\":100}}");
        assertThat(ann.push(create)).containsExactly(result);
        assertThat(conflict.at("/conflict/columns")).hasToString("[\"done\"]");
        assertThat(conflict.at("/rows/0/row/done").asText()).isEqualTo("milk");
    }
}

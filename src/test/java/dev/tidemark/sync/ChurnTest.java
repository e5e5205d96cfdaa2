package dev.tidemark.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.capture.seal.Sealer;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.SyncClient;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** G2, G7: a user arrives at a commit although rows are taken away between every two pulls. */
@QuarkusTest
class ChurnTest extends WorkspaceFixture {
    private static final int MOST_PULLS = 30;
    private static final int IDS_PER_LOT = 10_000;

    /** How a numbered lot of rows is given to Ann, and taken from her. */
    enum Rule {
        CLAIM(
                "todos",
                "owner = 'ann'",
                "insert into $.todos select id, 'ann', 'new' from LOT id",
                "update $.todos set owner = 'bob' where id / 10000 = #"),
        MEMBERSHIP(
                "docs",
                "project in (select project from $.members)",
                "insert into $.docs select id, #, 'new' from LOT id; commit; begin; insert into $.members values ('ann', #)",
                "delete from $.members where project = #");

        final String table;
        final String visible;
        final String give;
        final String take;

        Rule(String table, String visible, String give, String take) {
            this.table = table;
            this.visible = visible;
            this.give = give;
            this.take = take;
        }
    }

    @Inject
    Sealer sealer;

    private final NavigableMap<Long, Set<String>> views = new TreeMap<>();
    private SyncClient ann;
    private Rule rule;

    @BeforeEach
    void createClient() {
        views.clear();
        ann = app.client("ann");
    }

    @ParameterizedTest
    @CsvSource({
        "CLAIM, 3, true", "CLAIM, 3, false", "CLAIM, 1000, true",
        "MEMBERSHIP, 3, true", "MEMBERSHIP, 3, false", "MEMBERSHIP, 1000, false"
    })
    void arrivesWhileMoreThanAPageOfRowsPassesThroughBetweenPulls(Rule rule, int limit, boolean firstLoad) {
        this.rule = rule;
        if (!firstLoad) {
            ann.sync();
        }
        give(0, limit + 2);

        assertThat(arrives(limit, pull -> {
                    give(100 + pull, limit + 1);
                    give(pull, 1);
                    take(100 + pull);
                    take(pull == 1 ? 99 : pull - 1);
                }))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void arrivesBehindFasterWritersThatTakeOnlyRowsWhichItHas(Rule rule) {
        this.rule = rule;
        for (int lot = 1; lot <= MOST_PULLS; lot++) {
            app.run(giving(lot, 1));
        }
        ann.sync();

        assertThat(arrives(4, pull -> {
                    give(100 + pull, 5);
                    commit("update $.%s set title = 'edit %d' where id / 10000 = %d"
                            .formatted(rule.table, pull, 99 + pull));
                    take(pull);
                }))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void endsAFirstLoadThatWritersAddToFasterThanItReads(Rule rule) {
        this.rule = rule;
        give(0, 6);

        assertThat(arrives(4, pull -> give(pull, 5))).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void claimsNoCommitWhileEachHasARowThatCanNoLongerBeSent(Rule rule) {
        this.rule = rule;
        give(0, 3);

        assertThat(arrives(2, pull -> {
                    give(pull, 3);
                    take(pull - 1);
                }))
                .isFalse();
        assertThat(arrives(2, pull -> {})).isTrue();
    }

    /** Writes before every pull, and checks every page. */
    private boolean arrives(int limit, IntConsumer writes) {
        for (int pull = 1; pull <= MOST_PULLS; pull++) {
            writes.accept(pull);
            var items = ann.page("limit", limit);
            var visibleIds = views.lastEntry().getValue().stream()
                    .map(row -> row.substring(0, row.indexOf(' ')))
                    .collect(Collectors.toSet());
            assertThat(items)
                    .hasSizeLessThanOrEqualTo(limit)
                    .allMatch(item -> !item.has("row")
                            || visibleIds.contains(item.at("/key/id").asText()));
            if (!ann.hasMore()) {
                assertThat(ann.rows(new TableName(app.name, rule.table)).stream()
                                .map(row ->
                                        row.get("id") + " " + row.get("title").asText())
                                .collect(Collectors.toSet()))
                        .isEqualTo(views.floorEntry(ann.version()).getValue());
                return true;
            }
        }
        return false;
    }

    private void give(int lot, int rows) {
        commit(giving(lot, rows));
    }

    private void take(int lot) {
        commit(rule.take.replace("#", String.valueOf(lot)));
    }

    private String giving(int lot, int rows) {
        return rule.give
                .replace("LOT", "generate_series(%d, %d)".formatted(lot * IDS_PER_LOT + 1, lot * IDS_PER_LOT + rows))
                .replace("#", String.valueOf(lot));
    }

    private void commit(String sql) {
        app.run(sql);
        var rows = db.strings(app.qualify("select id || ' ' || title from $." + rule.table + " where " + rule.visible));
        views.put(sealer.awaitFresh().version(), Set.copyOf(rows));
    }
}

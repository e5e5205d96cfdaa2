package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.feed.search.BruteForceSearch;
import dev.tidemark.migration.PastCopies;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** G1, G2, G4 and G5 together: runs a random schema's life against a tracked and an untracked copy. */
final class TwinRun {
    private static final int TRANSACTIONS = 25;

    private static final int TRANSACTIONS_BETWEEN_LOOKS_BACK = 12;

    private TwinRun() {}

    /** How much a run could compare: past states of the whole table, and entries that searches found. */
    record Compared(int pastStates, int found) {}

    static Compared check(TestDatabase db, TestApi api, Random random) {
        return check(db, api, random, table -> {});
    }

    /** @param summarise is called on the way, so that searches meet entries with and without summaries */
    static Compared check(TestDatabase db, TestApi api, Random random, Consumer<TableName> summarise) {
        var life = new RandomSchema(random);
        String tracked = db.createSchema();
        String untracked = db.createSchema();
        String creation = life.creation();
        db.execute(creation.replace("@", tracked + ".") + ";" + creation.replace("@", untracked + "."));
        var table = new TableName(tracked, "t");
        var mirror = new Mirror(db, api, table);
        var copies = new PastCopies(api, table);
        var history = new ArrayList<>(List.of(creation));

        int wholePastStates = 0;
        int found = 0;
        for (int left = TRANSACTIONS - 1; left >= 0; left--) {
            String transaction = life.transaction().replaceFirst("begin; ", attribution(left));
            history.add(transaction);
            try {
                assertThat(outcome(db, tracked, transaction)).isEqualTo(outcome(db, untracked, transaction));
                if (left == 0 || random.nextInt(3) == 0) {
                    mirror.check();
                    copies.keep();
                    history.add("-- checked");
                }
                if (left % TRANSACTIONS_BETWEEN_LOOKS_BACK == 0) {
                    wholePastStates += copies.check();
                }
                if (left == 0 || left == TRANSACTIONS / 3) {
                    if (left > 0) {
                        summarise.accept(table);
                    }
                    // A generator of its own, so that a seed gives the same schema however many questions are asked.
                    found += new BruteForceSearch(api, table, new Random(history.hashCode())).check();
                }
            } catch (AssertionError failure) {
                throw new AssertionError(failure.getMessage() + "\nafter\n" + String.join(";\n", history), failure);
            }
        }
        await().until(() -> api.delete("/v1/tables/" + table, "purge", true).status() == 204);
        db.execute("drop schema " + tracked + ", " + untracked + " cascade");
        return new Compared(wholePastStates, found);
    }

    private static String attribution(int transaction) {
        int ticket = transaction % (BruteForceSearch.TICKETS + 1);
        return ticket == BruteForceSearch.TICKETS
                ? "begin; "
                : "begin; set local tidemark.actor = 'Clerk-%s'; set local tidemark.context = '{\"ticket\": %s}'; "
                        .formatted(transaction, ticket);
    }

    /** The error's code, or the table's rows afterwards. */
    private static Object outcome(TestDatabase db, String schema, String transaction) {
        try {
            db.execute(transaction.replace("@", schema + "."));
            return db.strings("select twin::text from " + schema + ".t twin order by 1");
        } catch (IllegalStateException failure) {
            return ((SQLException) failure.getCause()).getSQLState();
        }
    }
}

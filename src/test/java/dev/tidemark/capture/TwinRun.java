package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.db.TableName;
import dev.tidemark.migration.PastCopies;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** G1, G2, G4 and G5 together: runs a random schema's life against a tracked and an untracked copy. */
final class TwinRun {
    private static final int TRANSACTIONS = 25;

    private static final int TRANSACTIONS_BETWEEN_LOOKS_BACK = 12;

    private TwinRun() {}

    /** Returns how many past states of the whole table it could compare. */
    static int check(TestDatabase db, TestApi api, Random random) {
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
        for (int left = TRANSACTIONS - 1; left >= 0; left--) {
            String transaction = life.transaction();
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
            } catch (AssertionError failure) {
                throw new AssertionError(failure.getMessage() + "\nafter\n" + String.join(";\n", history), failure);
            }
        }
        await().until(() -> api.delete("/v1/tables/" + table, "purge", true).status() == 204);
        db.execute("drop schema " + tracked + ", " + untracked + " cascade");
        return wholePastStates;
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

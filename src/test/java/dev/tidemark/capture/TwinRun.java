package dev.tidemark.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.testing.Fuzz;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import dev.tidemark.testing.TestJson;
import io.quarkus.test.junit.QuarkusTest;
import java.io.StringReader;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** G1, G2, G4 and G5 together: runs a random schema's life against a tracked and an untracked copy. */
final class TwinRun {
    private static final int TRANSACTIONS = 25;

    private TwinRun() {}

    static void check(TestDatabase db, TestApi api, Random random) {
        var life = new RandomSchema(random);
        String tracked = db.createSchema();
        String untracked = db.createSchema();
        String creation = life.creation();
        db.execute(creation.replace("@", tracked + ".") + ";" + creation.replace("@", untracked + "."));
        var table = new TableName(tracked, "t");
        var mirror = new Mirror(db, api, table);
        var history = new ArrayList<>(List.of(creation));

        for (int left = TRANSACTIONS - 1; left >= 0; left--) {
            String transaction = life.transaction();
            history.add(transaction);
            try {
                assertThat(outcome(db, tracked, transaction)).isEqualTo(outcome(db, untracked, transaction));
                if (left == 0 || random.nextInt(3) == 0) {
                    mirror.check();
                    history.add("-- checked");
                }
            } catch (AssertionError failure) {
                throw new AssertionError(failure.getMessage() + "\nafter\n" + String.join(";\n", history), failure);
            }
        }
        await().until(() -> api.delete("/v1/tables/" + table, "purge", true).status() == 204);
        db.execute("drop schema " + tracked + ", " + untracked + " cascade");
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

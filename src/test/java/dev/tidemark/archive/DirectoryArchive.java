package dev.tidemark.archive;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.ServiceProcess;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestCluster;
import dev.tidemark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A service with a database and an archive of its own: archived history would change what other tests' wide reads answer. */
abstract class DirectoryArchive {
    static final String COLUMNS = "id int primary key, v text, n int";

    @TempDir
    static Path root;

    static TestDatabase db;
    static TestApi api;
    static ArchivedTables tables;
    private static ServiceProcess service;

    @BeforeAll
    static void start() {
        db = TestCluster.shared().createDatabase();
        service = ServiceProcess.start(db, Map.of("TIDEMARK_ARCHIVE_URL", root.toString()));
        api = service.api();
        tables = new ArchivedTables(db, api);
        api.put("/v1/retention", Map.of("autoCleanup", false)).ok();
    }

    @AfterAll
    static void stop() {
        service.close();
        db.close();
    }

    /** Every file under the table's folder, listed or not. */
    static List<Path> filesOf(TableName table) throws IOException {
        try (var all = Files.walk(root)) {
            return all.filter(
                            file -> Files.isRegularFile(file) && file.toString().contains("=" + table + "/"))
                    .toList();
        }
    }

    /** The rows of a query in DuckDB, each as its values with spaces between. */
    static List<String> duckDb(String sql) throws SQLException {
        var settings = new Properties();
        settings.put("autoinstall_known_extensions", "false");
        try (var duck = DriverManager.getConnection("jdbc:duckdb:", settings);
                var statement = duck.createStatement();
                var rows = statement.executeQuery(sql)) {
            var lines = new ArrayList<String>();
            while (rows.next()) {
                var line = new StringJoiner(" ");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    line.add(rows.getString(column));
                }
                lines.add(line.toString());
            }
            return lines;
        }
    }

    /** All that the table's files hold, as another program reads it. */
    static String textInFiles(TableName table) throws SQLException {
        return String.join(
                "\n", duckDb("select * from read_parquet('%s/table_name=%s/*/*.parquet')".formatted(root, table)));
    }
}

package dev.tidemark.testing;

import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.db.Work;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;
import org.awaitility.Awaitility;

/**
 * A database on loopback, as one login. Safe for several threads. Its connections are reused, so change settings only
 * inside {@link #begin()} or on {@link #connect()}.
 */
public final class TestDatabase extends TestSession {
    static {
        // Every test has a database. Awaitility's own ten seconds are too few on a busy machine.
        Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
    }

    private final int port;
    private final String name;
    private final String user;
    private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

    public TestDatabase(int port, String name, String user) {
        this.port = port;
        this.name = name;
        this.user = user;
    }

    /** In hexadecimal, so that it never spells a word, such as "bob", that a test wants absent from an answer. */
    public static String uniqueName(String prefix) {
        return prefix + "_" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 40, 1L << 41), 16);
    }

    /** A table with a unique name in {@code public}. */
    public TableName createTable(String columns) {
        return createTable("public", columns);
    }

    public TableName createTable(String schema, String columns) {
        var table = new TableName(schema, uniqueName("t"));
        execute("create table " + table.sql() + " (" + columns + ")");
        return table;
    }

    public String createSchema() {
        var schema = uniqueName("s");
        execute("create schema " + schema);
        return schema;
    }

    /** A role that can log in and has no privileges. */
    public String createRole() {
        var role = uniqueName("r");
        execute("create role " + role + " login");
        return role;
    }

    /** Another, empty database on the same server. */
    public TestDatabase createDatabase() {
        var database = uniqueName("d");
        execute("create database " + Identifier.quote(database));
        return new TestDatabase(port, database, user);
    }

    /** This database as another login. */
    public TestDatabase as(String role) {
        return new TestDatabase(port, name, role);
    }

    public TestTransaction begin() {
        return new TestTransaction(connect());
    }

    /** A new auto-commit connection for the caller to close. */
    public Connection connect() {
        try {
            return DriverManager.getConnection(jdbcUrl());
        } catch (SQLException failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }

    /** For TIDEMARK_DATABASE_URL and psql. */
    public String url() {
        return "postgres://" + user + "@127.0.0.1:" + port + "/" + name;
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + name + "?user=" + user;
    }

    public int port() {
        return port;
    }

    public String name() {
        return name;
    }

    @Override
    public <T> T call(Work<T> work) {
        var reused = idle.poll();
        var connection = reused == null ? connect() : reused;
        try {
            T result = run(connection, work);
            idle.push(connection);
            return result;
        } catch (RuntimeException failure) {
            // It may be broken, or inside a failed transaction.
            close(connection);
            throw failure;
        }
    }

    /** Closes the idle connections. The next call opens a new one. */
    @Override
    public void close() {
        for (var connection = idle.poll(); connection != null; connection = idle.poll()) {
            close(connection);
        }
    }
}

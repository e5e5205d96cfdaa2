package dev.tidemark.value.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.testing.TestCluster;
import dev.tidemark.value.Json;
import dev.tidemark.value.json.JsonBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection to a database that holds only describe_type and some types to describe. */
final class ValueSession implements AutoCloseable {
    record Settings(String timeZone, String dateOrder, String intervalStyle, String byteaOutput, int floatDigits) {}

    static final Settings DEFAULTS = new Settings("UTC", "MDY", "postgres", "hex", 1);
    static final Settings ISO = new Settings("Asia/Kathmandu", "YMD", "iso_8601", "escape", 3);
    static final List<Settings> WRITERS = List.of(
            DEFAULTS,
            ISO,
            new Settings("America/St_Johns", "DMY", "sql_standard", "escape", 2),
            new Settings("Pacific/Kiritimati", "DMY", "postgres_verbose", "hex", 1),
            new Settings("FAR+167:59", "MDY", "postgres", "escape", 1),
            new Settings("100.002", "YMD", "sql_standard", "hex", 3));

    private static final String TYPES = """
            create type mood as enum ('sad', 'so so', 'NULL');
            create domain positive as int8 check (value > 0);
            create domain small_positive as positive check (value < 10);
            create domain stamps as timestamptz[];
            create type nothing as ();
            create type single as (only_field text);
            create type event as (at timestamptz, gone int, took interval, "Raw ""data\""" bytea, tags text[], doc jsonb);
            alter type event drop attribute gone;
            create type note as (body text, tags text[]);
            create type thread as (title text, first note, rest note[]);
            create type stay as (at timestamptz, took interval[]);
            create type spanrange as range (subtype = interval);
            create type bytesrange as range (subtype = bytea);
            create type textrange as range (subtype = text, collation = "C");
            create type moneyrange as range (subtype = money);
            create type stayrange as range (subtype = stay);
            """;

    private final Connection connection;
    private final Map<String, ValueType> types = new HashMap<>();

    ValueSession() {
        connection = TestCluster.shared().createDatabase().connect();
        execute("create schema tidemark");
        execute("set lc_monetary = 'C'");
        execute(script("are_too_nested") + script("describe_type"));
        execute(TYPES);
    }

    private static String script(String function) {
        try (var in = ValueSession.class.getResourceAsStream("/db/function/R__" + function + ".sql")) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void use(Settings settings) {
        query(
                """
                select set_config('TimeZone', ?, false), set_config('DateStyle', ?, false),
                       set_config('IntervalStyle', ?, false), set_config('bytea_output', ?, false),
                       set_config('extra_float_digits', ?, false)""",
                settings.timeZone(),
                "ISO, " + settings.dateOrder(),
                settings.intervalStyle(),
                settings.byteaOutput(),
                String.valueOf(settings.floatDigits()));
    }

    String describe(String typeName) {
        return query("select tidemark.describe_type(?::regtype)", typeName);
    }

    ValueType type(String typeName) {
        return types.computeIfAbsent(typeName, name -> ValueType.of(Json.parse(describe(name))));
    }

    /** Has PostgreSQL read the input text and print it in a row, and encodes that as the log would. */
    String json(String typeName, String inputText) {
        var image = new RowImage();
        image.parse(query("select textin(record_out(row(?::" + typeName + ", 1)))", inputText)
                .getBytes(UTF_8));
        var out = new JsonBuffer(0);
        image.writeJson(0, type(typeName), out);
        return out.toString();
    }

    /** What the type's output function prints. */
    String print(String typeName, String inputText) {
        return query("select format('%s', ?::" + typeName + ")", inputText);
    }

    /** The first column of the first row. Parameters go untyped, so that a cast runs the type's input function. */
    String query(String sql, String... parameters) {
        try (var statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i], Types.OTHER);
            }
            try (var rows = statement.executeQuery()) {
                return rows.next() ? rows.getString(1) : null;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(sql + ": " + e.getMessage(), e);
        }
    }

    void execute(String sql) {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

package dev.tidemark.bench.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bench.measure.Arrivals;
import dev.tidemark.bench.measure.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One CouchDB node on loopback, with request logging and compaction off. */
public final class CouchDb {
    private static final int BATCH = 5_000;
    private static final String SETTINGS = """
            [couchdb]
            single_node = true
            database_dir = %1$s
            view_index_dir = %1$s
            file_compression = none
            [cluster]
            q = 1
            n = 1
            [chttpd]
            bind_address = 127.0.0.1
            port = %2$d
            server_options = [{nodelay, true}]
            [admins]
            bench = %3$s
            [log]
            level = error
            [smoosh]
            db_channels =
            view_channels =
            """;
    /** Without a node name, Erlang opens no port of its own. */
    private static final String ERLANG_OPTIONS =
            "+SDio 16 +Bd -noinput -kernel error_logger silent -sasl sasl_error_logger false\n";

    private final Http http;
    private final Process process;

    CouchDb(Path scratch) throws IOException {
        Path home = Programs.located("COUCHDB_HOME");
        Path data = Files.createDirectory(scratch.resolve("couchdb"));
        String password = UUID.randomUUID().toString();
        http = new Http(
                Programs.freePort(),
                "Basic " + Base64.getEncoder().encodeToString(("bench:" + password).getBytes(UTF_8)));
        Path settings = Files.writeString(data.resolve("local.ini"), SETTINGS.formatted(data, http.port(), password));
        Path options = Files.writeString(data.resolve("vm.args"), ERLANG_OPTIONS);
        process = Programs.start(
                List.of(home.resolve("bin/couchdb").toString()),
                Map.of(
                        "COUCHDB_INI_FILES",
                        home.resolve("lib/couchdb/etc/default.ini") + " " + settings,
                        "COUCHDB_ARGS_FILE",
                        options.toString()),
                scratch.resolve("couchdb.log"));
    }

    public Http http() {
        return http;
    }

    /** Makes a database of the rows with ids 1 to {@code rows}. */
    public void load(String name, Session sql, String table, int rows) throws IOException, SQLException {
        http.send("PUT", "/" + name, "");
        for (int done = 0; done < rows; done += BATCH) {
            http.send("POST", "/" + name + "/_bulk_docs", sql.text("""
                    select jsonb_build_object('docs', jsonb_agg(to_jsonb(t) || jsonb_build_object('_id', lpad(id::text, 8, '0'))))
                      from %s t where id > %d and id <= %d""".formatted(
                            table, done, Math.min(rows, done + BATCH))));
        }
    }

    /** Reads the whole feed with its documents. Working out a sequence for each row would slow it down. */
    public void readChanges(String name, int rows) throws IOException {
        var arrivals = new Arrivals(1, rows);
        arrivals.addPage(
                http.get("/" + name + "/_changes?include_docs=true&seq_interval=" + rows), "\"doc\":{\"_id\":\"");
        arrivals.requireAll();
    }

    void awaitReady() throws Exception {
        Check.eventually("CouchDB", () -> {
            Check.that(process.isAlive(), "CouchDB ended.");
            return http.answers("/_users");
        });
    }

    void stop() {
        Programs.stop(process);
    }
}

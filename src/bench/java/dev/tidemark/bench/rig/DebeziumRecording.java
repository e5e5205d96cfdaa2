package dev.tidemark.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.bench.measure.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records what Debezium itself writes for the changes with which KafkaIT compares the service. The row fails if the
 * files in the repository were out of date, and leaves them up to date.
 */
public final class DebeziumRecording {
    private static final Path FILES = Path.of("src/test/resources/debezium");

    /** One for each statement of the script, and three more for its key change and its delete. */
    private static final int RECORDS = 10;

    private DebeziumRecording() {}

    public static void run(Rig rig) throws Exception {
        var current = List.of(record(rig, "string", false), record(rig, "double", false), record(rig, "precise", true));
        Check.that(
                !current.contains(false),
                "Debezium's records differed from those in " + FILES + ", which have been replaced.");
    }

    private static boolean record(Rig rig, String decimals, boolean schemas) throws Exception {
        var json = new ConnectJson(schemas);
        var records = new CopyOnWriteArrayList<SourceRecord>();
        var options = Map.of("topic.prefix", decimals, "decimal.handling.mode", decimals, "skipped.operations", "none");
        try (Session sql = rig.postgres().connect(rig.newDatabase())) {
            sql.run(Files.readString(FILES.resolve("table.sql")));
            try (var unused =
                    new Debezium(rig.postgres(), sql, "sample", Debezium.SHORTEST_POLL_MILLIS, options, records::add)) {
                sql.run(Files.readString(FILES.resolve("changes.sql")));
                Check.eventually("Debezium's records", () -> records.size() >= RECORDS);
            }
        }
        var lines = new ArrayList<String>();
        for (SourceRecord record : records) {
            lines.add(line(record, json).toString());
        }
        Path file = FILES.resolve(decimals + ".ndjson");
        boolean current = Files.exists(file) && Files.readAllLines(file).equals(lines);
        Files.write(file, lines);
        return current;
    }

    private static ObjectNode line(SourceRecord record, ConnectJson json) throws IOException {
        ObjectNode line = Http.JSON.createObjectNode().put("topic", record.topic());
        line.set("key", parse(json.key(record)));
        line.set("value", parse(json.value(record)));
        ObjectNode headers = line.putObject("headers");
        for (var header : record.headers()) {
            if (header.key().endsWith("key")) {
                headers.set(header.key(), parse(json.of(header.schema(), header.value())));
            }
        }
        for (String varying : List.of("ts_ms", "ts_us", "ts_ns")) {
            line.findParents(varying).forEach(parent -> ((ObjectNode) parent).put(varying, 0));
        }
        for (JsonNode source : line.findValues("source")) {
            ((ObjectNode) source)
                    .put("txId", 0)
                    .put("lsn", 0)
                    .put("sequence", "")
                    .put("db", "");
        }
        return line;
    }

    private static JsonNode parse(byte @Nullable [] json) throws IOException {
        return json == null ? Http.JSON.nullNode() : Http.JSON.readTree(json);
    }
}

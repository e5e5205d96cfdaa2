package dev.tidemark.bench.devices;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.bench.rig.Http;
import dev.tidemark.bench.rig.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One stream of the mixed load. It times the comments of its lasting projects, and some keep their rows as well. */
final class LiveUser {
    private static final String TIMED = "\"body\":\"timed ";

    private final Company company;
    private final int number;
    private final Queue<Double> delays;
    private final boolean keepsRows;
    private final Map<String, String> rows = new ConcurrentHashMap<>();

    /** @param delays takes each timed comment's milliseconds from its writer to here */
    LiveUser(Company company, int number, Queue<Double> delays, boolean keepsRows) {
        this.company = company;
        this.number = number;
        this.delays = delays;
        this.keepsRows = keepsRows;
    }

    void receive(String line) {
        long now = System.nanoTime();
        for (int at = line.indexOf(TIMED); at >= 0; at = line.indexOf(TIMED, at + 1)) {
            int start = at + TIMED.length();
            int space = line.indexOf(' ', start);
            if (company.isLastingMember(number, Long.parseLong(line, start, space, 10))) {
                delays.add((now - Long.parseLong(line, space + 1, line.indexOf('"', space), 10)) / 1e6);
            }
        }
        if (keepsRows) {
            try {
                Http.JSON
                        .readTree(line.substring("data:".length()))
                        .required("items")
                        .forEach(this::apply);
            } catch (IOException malformed) {
                throw new UncheckedIOException(malformed);
            }
        }
    }

    boolean isUpToDate(Session sql) throws SQLException {
        return !keepsRows || Set.copyOf(rows.values()).equals(Set.copyOf(company.rowsOf(sql, number)));
    }

    private void apply(JsonNode item) {
        String key = item.required("table").asText() + " " + item.at("/key/id").asText();
        JsonNode row = item.path("row");
        if (row.isMissingNode()) {
            rows.remove(key);
        } else {
            rows.put(
                    key,
                    key + " " + row.path(row.has("title") ? "title" : "body").asText());
        }
    }
}

package dev.tidemark.delivery.export;

import dev.tidemark.log.gap.NamedGap;
import dev.tidemark.problem.Problem;
import dev.tidemark.value.json.JsonBuffer;
import io.vertx.core.json.Json;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The forms in which a whole list can be downloaded. */
public enum ExportFormat {
    CSV("text/csv; charset=utf-8") {
        /** Without the byte-order mark, Excel reads UTF-8 as the machine's code page. */
        @Override
        void start(List<CsvColumn> columns, JsonBuffer out) {
            out.append("\uFEFF".getBytes(StandardCharsets.UTF_8));
            writeLine(columns.stream().map(CsvColumn::header).toList(), out);
        }

        @Override
        Lines lines(List<CsvColumn> columns) {
            return new CsvLines(columns);
        }

        /** Strict readers want as many cells in each line as the header has. */
        @Override
        void gap(NamedGap gap, List<CsvColumn> columns, JsonBuffer out) {
            var cells = new ArrayList<>(List.of(
                    "GAP",
                    gap.table().toString(),
                    Objects.toString(gap.from(), ""),
                    Objects.toString(gap.to(), ""),
                    gap.reason()));
            cells.addAll(Collections.nCopies(columns.size() - cells.size(), ""));
            writeLine(cells, out);
        }

        @Override
        void broken(Problem problem, JsonBuffer out) {
            var cells = List.of("EXPORT_INCOMPLETE", problem.code().wireName(), problem.detail());
            writeLine(cells, out);
        }
    },

    NDJSON(ExportFormat.NDJSON_TYPE) {
        @Override
        void start(List<CsvColumn> columns, JsonBuffer out) {}

        @Override
        Lines lines(List<CsvColumn> columns) {
            return (json, from, to, out) -> out.append(json, from, to).append('\n');
        }

        @Override
        void gap(NamedGap gap, List<CsvColumn> columns, JsonBuffer out) {
            gap.write(out.appendAscii("{\"gap\":"));
            out.appendAscii("}\n");
        }

        @Override
        void broken(Problem problem, JsonBuffer out) {
            out.append(("{\"problem\":" + Json.encode(problem) + "}\n").getBytes(StandardCharsets.UTF_8));
        }
    };

    interface Lines {
        /** Writes one item as a line. */
        void write(byte[] json, int from, int to, JsonBuffer out);
    }

    public static final String CSV_TYPE = "text/csv";
    public static final String NDJSON_TYPE = "application/x-ndjson";

    final String contentType;

    ExportFormat(String contentType) {
        this.contentType = contentType;
    }

    /** The format that the Accept header prefers; empty for a JSON page. */
    public static Optional<ExportFormat> of(RoutingContext request) {
        String header = request.request().getHeader("Accept");
        if (header == null || !(header.contains("csv") || header.contains("ndjson"))) {
            return Optional.empty();
        }
        for (MIMEHeader accepted : request.parsedHeaders().accept()) {
            String type = accepted.value().toLowerCase(Locale.ROOT);
            if (type.equals(CSV_TYPE) || type.equals(NDJSON_TYPE)) {
                return Optional.of(type.equals(CSV_TYPE) ? CSV : NDJSON);
            } else if (type.equals("application/json")) {
                break;
            }
        }
        return Optional.empty();
    }

    abstract void start(List<CsvColumn> columns, JsonBuffer out);

    abstract Lines lines(List<CsvColumn> columns);

    abstract void gap(NamedGap gap, List<CsvColumn> columns, JsonBuffer out);

    /** The last line of an export that failed after it began. */
    abstract void broken(Problem problem, JsonBuffer out);

    static void writeLine(List<String> cells, JsonBuffer out) {
        for (int i = 0; i < cells.size(); i++) {
            if (i > 0) {
                out.append(',');
            }
            CsvColumn.writeText(cells.get(i), out);
        }
        out.appendAscii("\r\n");
    }
}

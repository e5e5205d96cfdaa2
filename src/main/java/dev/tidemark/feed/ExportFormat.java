package dev.tidemark.feed;

import dev.tidemark.problem.Problem;
import dev.tidemark.value.JsonRow;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** The forms in which a whole list can be downloaded. */
public enum ExportFormat {
    CSV("text/csv; charset=utf-8") {
        /** Without the byte-order mark, Excel reads UTF-8 as the machine's code page. */
        @Override
        Buffer start(List<CsvColumn> columns) {
            var out = new StringBuilder("\uFEFF");
            print(columns.stream().map(column -> CsvColumn.asText(column.header())), out);
            return Buffer.buffer(out.toString());
        }

        @Override
        Buffer write(Items items, List<CsvColumn> columns) {
            var out = new StringBuilder();
            for (int i = 0; i < items.count(); i++) {
                var item = JsonRow.of(items.bytes(), items.from(i), items.to(i));
                print(columns.stream().map(column -> column.cell(item)), out);
            }
            return Buffer.buffer(out.toString());
        }

        @Override
        Buffer broken(Problem problem) {
            var out = new StringBuilder();
            print(Stream.of("EXPORT INCOMPLETE", problem.code().wireName(), problem.detail()), out);
            return Buffer.buffer(out.toString());
        }
    },

    NDJSON(ExportFormat.NDJSON_TYPE) {
        @Override
        Buffer start(List<CsvColumn> columns) {
            return Buffer.buffer();
        }

        @Override
        Buffer write(Items items, List<CsvColumn> columns) {
            var out = Buffer.buffer(items.count() == 0 ? 0 : items.to(items.count() - 1));
            for (int i = 0; i < items.count(); i++) {
                out.appendBytes(items.bytes(), items.from(i), items.to(i) - items.from(i)).appendByte((byte) '\n');
            }
            return out;
        }

        @Override
        Buffer broken(Problem problem) {
            return Buffer.buffer("{\"problem\":" + Json.encode(problem) + "}\n");
        }
    };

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

    abstract Buffer start(List<CsvColumn> columns);

    abstract Buffer write(Items items, List<CsvColumn> columns);

    /** The last line of an export that failed after it began. */
    abstract Buffer broken(Problem problem);

    static void print(Stream<String> cells, StringBuilder out) {
        try {
            CSVFormat.RFC4180.printRecord(out, cells.toArray());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}

package dev.tidemark.feed.search;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.capture.schema.MaskedStatement;
import dev.tidemark.catalog.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;

/** Takes out of a ddl entry's detail what the sealer would have left out, had the columns been excluded then. */
final class MaskedDdl {
    private static final ObjectMapper EXACT = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private MaskedDdl() {}

    static byte[] of(byte[] detail, List<Column> excluded) {
        Predicate<JsonNode> concerned = item -> excluded.stream()
                .anyMatch(column -> column.name().equals(item.path("name").asText()));
        try {
            var ddl = (ObjectNode) EXACT.readTree(detail);
            if (ddl.hasNonNull("statement")) {
                ddl.put("statement", MaskedStatement.of(ddl.path("statement").asText(), excluded));
            }
            for (JsonNode added : ddl.at("/diff/added")) {
                if (concerned.test(added)) {
                    ((ObjectNode) added).remove("value");
                }
            }
            for (var labels = ddl.at("/diff/relabelled").iterator(); labels.hasNext(); ) {
                if (concerned.test(labels.next())) {
                    labels.remove();
                }
            }
            return EXACT.writeValueAsBytes(ddl);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}

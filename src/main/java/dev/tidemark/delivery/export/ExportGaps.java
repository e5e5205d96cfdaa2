package dev.tidemark.delivery.export;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.gap.NamedGap;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects an export's gaps from its parts, for a header and for the file's last lines. */
final class ExportGaps {
    static final String HEADER = "Tidemark-Gaps";

    /** Proxies commonly allow 4 kB for all of an answer's headers. */
    private static final int MAX_HEADER_CHARS = 3000;

    private static final ObjectWriter ASCII = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private final Set<NamedGap> gaps = new LinkedHashSet<>();
    private boolean inHeader;

    void add(List<NamedGap> ofPart) {
        gaps.addAll(ofPart);
    }

    /** The first part's gaps, which are those of the whole range. Null if there are none, or too many. */
    @Nullable
    String header() {
        try {
            String json = ASCII.writeValueAsString(gaps);
            inHeader = !gaps.isEmpty() && json.length() <= MAX_HEADER_CHARS;
            return inHeader ? json : null;
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** A saved file has no headers, so it names its own holes. That tracking once began is left to the header. */
    List<NamedGap> lastLines() {
        return gaps.stream()
                .filter(gap -> !(inHeader && gap.reason().equals(Gap.BEFORE_TRACKING)))
                .toList();
    }
}

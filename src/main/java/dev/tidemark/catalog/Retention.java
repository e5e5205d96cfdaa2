package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tidemark.problem.ApiException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** How long entries are kept. */
@Schema(type = SchemaType.STRING, description = "An ISO 8601 duration, or `forever`", examples = "P60D")
public record Retention(@JsonValue String text) {
    private static final String FOREVER = "forever";
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Retention {
        String typed = text;
        text = text.strip().equalsIgnoreCase(FOREVER) ? FOREVER : text.strip().toUpperCase(Locale.ROOT);
        if (!text.equals(FOREVER) && !isDuration(text)) {
            throw ApiException.invalid(
                    "retention was \"" + typed + "\".", "Use an ISO 8601 duration such as P60D or PT12H, or forever.");
        }
    }

    /** Entries committed before this may go. Empty if they are kept for ever. */
    public Optional<Instant> cutoff(Instant now) {
        return text.equals(FOREVER) ? Optional.empty() : Optional.of(subtract(text, now));
    }

    /** Months differ in length, so the order depends on the moment. */
    public static Comparator<Retention> longestFirst(Instant now) {
        return Comparator.comparing(retention -> retention.cutoff(now).orElse(Instant.MIN));
    }

    static boolean isDuration(String text) {
        try {
            return !text.contains("-") && subtract(text, Instant.EPOCH).isAfter(EARLIEST);
        } catch (DateTimeException | ArithmeticException malformed) {
            return false;
        }
    }

    /** The JDK reads the calendar part and the clock part of a duration with different classes. */
    static Instant subtract(String duration, Instant from) {
        String[] parts = duration.split("T", 2);
        var calendar = parts.length == 2 && parts[0].equals("P") ? Period.ZERO : Period.parse(parts[0]);
        var clock = parts.length == 2 ? Duration.parse("PT" + parts[1]) : Duration.ZERO;
        return from.atOffset(ZoneOffset.UTC).minus(calendar).minus(clock).toInstant();
    }
}

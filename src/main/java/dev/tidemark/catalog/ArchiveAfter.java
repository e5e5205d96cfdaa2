package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tidemark.problem.ApiException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** How long entries stay in the database before they move to the archive. */
@Schema(
        type = SchemaType.STRING,
        description = "The age at which entries move to the archive: an ISO 8601 duration, or `never`",
        examples = "P30D")
public record ArchiveAfter(@JsonValue String text) {
    private static final String NEVER_TEXT = "never";
    public static final ArchiveAfter NEVER = new ArchiveAfter(NEVER_TEXT);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ArchiveAfter {
        String typed = text;
        text = text.strip().equalsIgnoreCase(NEVER_TEXT)
                ? NEVER_TEXT
                : text.strip().toUpperCase(Locale.ROOT);
        if (!text.equals(NEVER_TEXT) && !Retention.isDuration(text)) {
            throw ApiException.invalid(
                    "archiveAfter was \"" + typed + "\".", "Use an ISO 8601 duration such as P30D or PT12H, or never.");
        }
    }

    /** Entries committed before this may move. Empty if they never do. */
    public Optional<Instant> cutoff(Instant now) {
        return equals(NEVER) ? Optional.empty() : Optional.of(Retention.subtract(text, now));
    }

    /** Empty for {@link #NEVER}, which answers leave out. */
    public Optional<ArchiveAfter> ifEver() {
        return Optional.of(this).filter(age -> !age.equals(NEVER));
    }
}

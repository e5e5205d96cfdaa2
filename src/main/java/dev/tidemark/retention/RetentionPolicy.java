package dev.tidemark.retention;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tidemark.catalog.ArchiveAfter;
import dev.tidemark.catalog.Retention;
import java.io.IOException;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "The retention of tables that have none of their own. A member left out stays as it is.")
public record RetentionPolicy(
        @Nullable Retention retention,

        @JsonInclude(JsonInclude.Include.NON_NULL) @JsonDeserialize(using = RetentionPolicy.NullIsNever.class) @Nullable
        ArchiveAfter archiveAfter,

        @Schema(description = "Whether expired entries are purged without being asked") @Nullable
        Boolean autoCleanup) {
    static RetentionPolicy of(Settings settings) {
        return new RetentionPolicy(
                new Retention(settings.retention),
                new ArchiveAfter(settings.archiveAfter).ifEver().orElse(null),
                settings.autoCleanup);
    }

    /** As with a table's options, null clears it, and a member that is left out changes nothing. */
    static final class NullIsNever extends JsonDeserializer<ArchiveAfter> {
        @Override
        public ArchiveAfter deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return context.readValue(parser, ArchiveAfter.class);
        }

        @Override
        public ArchiveAfter getNullValue(DeserializationContext context) {
            return ArchiveAfter.NEVER;
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return null;
        }
    }
}

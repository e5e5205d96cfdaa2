package dev.tidemark.log.chain;

import dev.tidemark.problem.ApiException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A fingerprint of the log so far. */
@Schema(description = "A fingerprint of the log so far. Keep it where the database's admins cannot write.")
public record Digest(
        @Schema(description = "The number and hash of the chain's last link", required = true)
        String digest,

        @Schema(description = "The last version that it covers. Optional when verifying.") @Nullable
        Long version) {

    private static final Pattern FORM = Pattern.compile("\\d{1,18}-[0-9a-f]{64}");

    public Digest {
        digest = Objects.requireNonNullElse(digest, "").strip().toLowerCase(Locale.ROOT);
        if (!FORM.matcher(digest).matches()) {
            throw ApiException.invalid(
                    "digest is not a number, a hyphen and 64 hexadecimal digits.",
                    "Send the answer of GET /v1/integrity/digest as it came.");
        }
    }

    long link() {
        return Long.parseLong(digest.substring(0, digest.indexOf('-')));
    }

    String hash() {
        return digest.substring(digest.indexOf('-') + 1);
    }
}

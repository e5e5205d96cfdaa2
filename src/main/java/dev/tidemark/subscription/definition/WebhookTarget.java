package dev.tidemark.subscription.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tidemark.problem.ApiException;
import java.net.URI;
import java.net.URISyntaxException;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "Pages are posted here, signed by the Standard Webhooks scheme", requiredProperties = "url")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record WebhookTarget(
        String url,

        @Schema(
                writeOnly = true,
                description = "`whsec_` and 24 to 64 bytes in base64. Left out, one is made, or the present one stays.")
        @Nullable
        String secret) {

    private static final int MAX_URL_CHARS = 2000;
    private static final int MAX_PORT = 65_535;

    public WebhookTarget {
        url = url == null ? "" : url.strip();
        requireHttp(url);
        secret = secret == null ? null : OutletSecrets.requireSigningSecret(secret.strip());
    }

    public URI uri() {
        return URI.create(url);
    }

    WebhookTarget origin() {
        return new WebhookTarget(uri().getScheme() + "://" + uri().getRawAuthority(), null);
    }

    @Override
    public String toString() {
        return origin().url();
    }

    /** No message repeats the URL, which may hold a password. */
    private static void requireHttp(String url) {
        URI uri;
        try {
            uri = new URI(url).parseServerAuthority();
        } catch (URISyntaxException malformed) {
            throw refusal("is not a URL: " + malformed.getReason());
        }
        if (!"http".equalsIgnoreCase(uri.getScheme()) && !"https".equalsIgnoreCase(uri.getScheme())) {
            throw refusal("does not start with http:// or https://");
        }
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > MAX_PORT) {
            throw refusal("has no host, or a port that is out of range");
        }
        if (uri.getUserInfo() != null) {
            throw ApiException.invalid(
                    "webhook.url holds a login.", "Leave it out, and let the receiver check the signature.");
        }
        if (url.length() > MAX_URL_CHARS) {
            throw refusal("has over " + MAX_URL_CHARS + " characters");
        }
    }

    private static ApiException refusal(String cause) {
        return ApiException.invalid("webhook.url " + cause + ".", "Write it like https://example.com/hook.");
    }
}

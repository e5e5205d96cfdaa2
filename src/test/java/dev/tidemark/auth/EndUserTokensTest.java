package dev.tidemark.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.StartupRefusal;
import dev.tidemark.testing.TestApi;
import dev.tidemark.testing.TestJson;
import dev.tidemark.testing.TestTokens;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.jwt.build.Jwt;
import io.smallrye.jwt.build.JwtClaimsBuilder;
import jakarta.inject.Inject;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.keys.HmacKey;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.Test;

/** G7: only a token that the configured party signed for this service names a user. */
@QuarkusTest
class EndUserTokensTest {
    private static final String SECRET = TestTokens.JWT_SECRET;

    @Inject
    TestApi api;

    @Test
    void checksSignatureExpiryIssuerAndAudience() {
        var tokens = verifier(Map.of("secret", SECRET, "issuer", "login", "audience", "shop,app"));

        assertThat(tokens.verify(valid().signWithSecret(SECRET)).name()).isEqualTo("u1");
        assertRefused(tokens, valid().signWithSecret(SECRET.replace('a', 'b')), "not signed with the configured key");
        assertRefused(
                tokens,
                valid().issuedAt(Instant.now().minusSeconds(60))
                        .expiresAt(Instant.now().minusSeconds(2))
                        .signWithSecret(SECRET),
                "expired");
        assertRefused(tokens, valid().issuer("other").signWithSecret(SECRET), "iss claim");
        assertRefused(tokens, valid().audience("other").signWithSecret(SECRET), "aud claim");
        assertRefused(tokens, valid().remove("sub").signWithSecret(SECRET), "no sub claim");
        var unsigned = Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString("{\"alg\":\"none\"}".getBytes(StandardCharsets.UTF_8))
                + valid().signWithSecret(SECRET).replaceAll("^[^.]*|[^.]*$", "");
        assertRefused(tokens, unsigned, "not signed");
        assertRefused(tokens, "a.b.c", "damaged");
    }

    @Test
    void needsOnlySubAndExpAndKeepsEveryDigitOfAClaim() throws JoseException {
        var tokens = verifier(Map.of("secret", SECRET));

        var caller = tokens.verify(
                sign("{\"sub\":\"u1\",\"exp\":4102444800,\"org\":9007199254740993,\"rate\":0.10000000000000000001}"));

        assertThat(caller.claims())
                .containsEntry("org", 9007199254740993L)
                .containsEntry("rate", new BigDecimal("0.10000000000000000001"));
        assertRefused(tokens, sign("{\"sub\":\"u1\"}"), "no exp claim");
    }

    @Test
    void aRememberedTokenStopsWorkingWhenItExpires() {
        // A token that expires before it is first seen is not remembered, so another is made.
        var user = await().until(
                        () -> api.as(
                                TestTokens.jwt("u1", Map.of(), Instant.now().plusSeconds(3))),
                        brief -> brief.get("/v1/keys").status() == 403);

        await().until(() -> user.get("/v1/keys").status() == 401);
    }

    @Test
    void acceptsClaimsOfAnyShape() {
        var claims = Map.of("groups", Map.of("team", List.of("a")), "scope", 5, "upn", List.of(), "roles", true);

        assertThat(api.asUser("u1", claims).get("/v1/me").ok().get("name").asText())
                .isEqualTo("u1");
    }

    @Test
    void followsARotationOfTheKeySet() throws IOException, JoseException {
        try (var provider = new Provider()) {
            var tokens = provider.verifier("/jwks");
            var old = RsaJwkGenerator.generateJwk(2048);
            old.setKeyId("old");
            var next = newKey("next");
            assertRefused(tokens, signWith(old), "cannot be fetched");

            provider.publish(old);
            assertThat(tokens.verify(signWith(old)).name()).isEqualTo("u1");
            assertRefused(tokens, signWith(next), "not signed");
            assertRefused(tokens, valid().jws().keyId("old").signWithSecret(SECRET), "not signed");
            assertRefused(
                    verifier(Map.of("jwks-url", provider.url("/jwks"))),
                    signWith(old),
                    "TIDEMARK_JWT_AUDIENCE is not set");

            provider.publish(next);
            assertThat(tokens.verify(signWith(next)).name()).isEqualTo("u1");
            assertRefused(tokens, signWith(old), "not signed");
        }
    }

    @Test
    void dropsAWithdrawnKeyWithinTenMinutesWhateverTheCacheHeaderSays() throws IOException, JoseException {
        try (var provider = new Provider()) {
            var tokens = provider.verifier("/jwks");
            var withdrawn = newKey("withdrawn");
            var kept = newKey("kept");
            provider.publish(withdrawn, kept);
            var first = tokens.verify(signWith(withdrawn));
            var second = tokens.verify(signWith(kept));

            provider.publish(kept);
            provider.pass(Duration.ofMinutes(5));
            tokens.refreshKeySet();

            assertThat(tokens.stillTrusts(first))
                    .as("for streams and remembered tokens")
                    .isFalse();
            assertThat(tokens.stillTrusts(second)).isTrue();
            assertRefused(tokens, signWith(withdrawn), "not signed");

            provider.fail();
            provider.pass(Duration.ofMinutes(5));
            tokens.refreshKeySet();
            assertThat(tokens.verify(signWith(kept)).name())
                    .as("in a short outage")
                    .isEqualTo("u1");
            provider.pass(Duration.ofMinutes(5));
            assertThat(tokens.stillTrusts(second)).isFalse();
            assertRefused(tokens, signWith(kept), "cannot be fetched");
        }
    }

    @Test
    void followsADiscoveryDocumentAndExplainsAnyOtherPage() throws IOException, JoseException {
        try (var provider = new Provider()) {
            var key = newKey("only");
            provider.publish(key);

            assertThat(provider.verifier("/.well-known/openid-configuration")
                            .verify(signWith(key))
                            .name())
                    .isEqualTo("u1");
            assertRefused(provider.verifier("/login"), signWith(key), "neither a key set nor");
            assertRefused(provider.verifier("/status"), signWith(key), "neither a key set nor");
        }
    }

    /** A sign-in service whose answers may be cached for a day, and the clock of those who fetch them. */
    private static final class Provider implements AutoCloseable {
        private final Map<String, String> pages = new ConcurrentHashMap<>();
        private final HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        private Instant now = Instant.now();

        Provider() throws IOException {
            pages.put("/.well-known/openid-configuration", "{\"jwks_uri\": \"" + url("/jwks") + "\"}");
            pages.put("/login", "<html></html>");
            pages.put("/status", "{}");
            server.createContext("/", exchange -> {
                try (exchange) {
                    String page = pages.getOrDefault(exchange.getRequestURI().getPath(), "");
                    exchange.getResponseHeaders().set("Cache-Control", "public, max-age=86400");
                    exchange.sendResponseHeaders(page.isEmpty() ? 500 : 200, 0);
                    exchange.getResponseBody().write(page.getBytes(StandardCharsets.UTF_8));
                }
            });
            server.start();
        }

        String url(String path) {
            return "http://127.0.0.1:" + server.getAddress().getPort() + path;
        }

        EndUserTokens verifier(String path) {
            return new EndUserTokens(
                    config(Map.of("jwks-url", url(path), "audience", "app")), TestJson.MAPPER, () -> now);
        }

        void publish(PublicJsonWebKey... keys) {
            pages.put("/jwks", new JsonWebKeySet(keys).toJson());
            pass(Duration.ofSeconds(1));
        }

        void fail() {
            pages.remove("/jwks");
        }

        void pass(Duration time) {
            now = now.plus(time);
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }

    private static PublicJsonWebKey newKey(String id) throws JoseException {
        var key = EcJwkGenerator.generateJwk(EllipticCurves.P256);
        key.setKeyId(id);
        return key;
    }

    @Test
    void refusesToStartWithAShortSecret() {
        assertThatThrownBy(() -> verifier(Map.of("secret", "short"))).isInstanceOf(StartupRefusal.class);
    }

    private static JwtClaimsBuilder valid() {
        return Jwt.subject("u1").issuer("login").audience("app");
    }

    private static String signWith(PublicJsonWebKey key) {
        return valid().jws().keyId(key.getKeyId()).sign(key.getPrivateKey());
    }

    /** Signs the claims exactly as written; the builder would add iat and exp. */
    private static String sign(String claims) throws JoseException {
        var signature = new JsonWebSignature();
        signature.setAlgorithmHeaderValue("HS256");
        signature.setKey(new HmacKey(SECRET.getBytes(StandardCharsets.UTF_8)));
        signature.setPayload(claims);
        return signature.getCompactSerialization();
    }

    private static EndUserTokens verifier(Map<String, String> settings) {
        return new EndUserTokens(config(settings), TestJson.MAPPER);
    }

    private static JwtConfig config(Map<String, String> settings) {
        var config = new SmallRyeConfigBuilder().withMapping(JwtConfig.class);
        settings.forEach((name, value) -> config.withDefaultValue("tidemark.jwt." + name, value));
        return config.build().getConfigMapping(JwtConfig.class);
    }

    private static void assertRefused(EndUserTokens tokens, String token, String reason) {
        assertThatThrownBy(() -> tokens.verify(token))
                .isInstanceOf(ApiException.class)
                .hasMessageContaining(reason);
    }
}

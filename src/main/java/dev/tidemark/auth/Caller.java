package dev.tidemark.auth;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Key;
import java.security.Principal;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request. A resource takes {@code @Context SecurityContext} and calls {@link #of(SecurityContext)}.
 *
 * @param name the key's name, the person who signed in, or the JWT's subject
 * @param keyId null for a JWT user and for the admin key of the configuration
 * @param tables with {@code schemas}, all that a restricted auditor may read; both empty for everyone else.
 *     Only a {@code Grant} can tell which tables these names mean now.
 * @param namedAtVersion the version of the log at which {@code tables} had those names
 * @param claims a JWT's payload as maps, lists, strings, booleans and exact numbers; empty for a key
 * @param expiresAt null for a key that never expires
 * @param signedBy the key that verified a JWT
 */
public record Caller(
        String name,
        Role role,
        @Nullable UUID keyId,
        Set<TableName> tables,
        Set<String> schemas,
        long namedAtVersion,
        Map<String, Object> claims,
        @Nullable Instant expiresAt,
        @Nullable Key signedBy)
        implements Principal {

    /** An admin that has no stored key: the configured one, or the service acting by itself. */
    public static Caller admin(String name) {
        return new Caller(name, Role.ADMIN, null, Set.of(), Set.of(), 0, Map.of(), null, null);
    }

    public static Caller user(String subject, Map<String, Object> claims, Instant expiresAt) {
        return new Caller(subject, Role.USER, null, Set.of(), Set.of(), 0, claims, expiresAt, null);
    }

    boolean hasExpired() {
        return expiresAt != null && System.currentTimeMillis() >= expiresAt.toEpochMilli();
    }

    Caller signedBy(Key key) {
        return new Caller(name, role, keyId, tables, schemas, namedAtVersion, claims, expiresAt, key);
    }

    public static Caller of(SecurityContext security) {
        return required(security.getUserPrincipal());
    }

    public static Caller of(RoutingContext request) {
        return required(
                request.user() instanceof QuarkusHttpUser user
                        ? user.getSecurityIdentity().getPrincipal()
                        : null);
    }

    /** Whether this caller may read the history of every table. */
    public boolean unrestricted() {
        return role != Role.USER && tables.isEmpty() && schemas.isEmpty();
    }

    public boolean mayReadSchema(String schema) {
        return unrestricted() || schemas.contains(schema);
    }

    @Override
    public String getName() {
        return name;
    }

    /** Leaves out the claims, which do not belong in a log. */
    @Override
    public String toString() {
        return role.wireName() + ":" + (keyId == null ? name : keyId);
    }

    static ApiException missingCredential() {
        return new ApiException(
                ErrorCode.UNAUTHENTICATED,
                "The request has no credential.",
                "Send the header 'Authorization: Bearer <API key or JWT>'.");
    }

    private static Caller required(@Nullable Principal principal) {
        if (principal instanceof Caller caller) {
            return caller;
        }
        throw missingCredential();
    }
}

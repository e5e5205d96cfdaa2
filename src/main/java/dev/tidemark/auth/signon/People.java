package dev.tidemark.auth.signon;

import dev.tidemark.auth.Person;
import dev.tidemark.auth.Role;
import dev.tidemark.auth.SignOnConfig;
import io.quarkus.oidc.UserInfo;
import io.quarkus.oidc.common.runtime.OidcCommonUtils;
import io.quarkus.oidc.runtime.OidcUtils;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.jwt.JsonWebToken;

/** Reads a person's name and role from what the provider says of them. */
@Singleton
class People {
    private final SignOnConfig config;

    People(SignOnConfig config) {
        this.config = config;
    }

    /** Empty for someone who is in neither group. */
    Optional<Person> of(SecurityIdentity identity) {
        var idToken = identity.getPrincipal(JsonWebToken.class);
        UserInfo userInfo = identity.getAttribute(OidcUtils.USER_INFO_ATTRIBUTE);
        var claims = new JsonObject(userInfo.getUserInfoString())
                .mergeIn(OidcCommonUtils.decodeJwtContent(idToken.getRawToken()));
        var expiry = Instant.ofEpochSecond(idToken.getExpirationTime());
        return roleOf(groupsIn(claims)).map(role -> new Person(nameIn(claims), idToken.getSubject(), role, expiry));
    }

    private Optional<Role> roleOf(List<?> groups) {
        if (isMember(groups, config.adminGroup())) {
            return Optional.of(Role.ADMIN);
        }
        return isMember(groups, config.auditorGroup()) ? Optional.of(Role.AUDITOR) : Optional.empty();
    }

    /** Keycloak writes a group as its path. */
    private static boolean isMember(List<?> groups, Optional<List<String>> wanted) {
        return wanted.orElse(List.of()).stream()
                .map(String::strip)
                .anyMatch(group -> groups.contains(group) || groups.contains("/" + group));
    }

    /** Quarkus's own roles would not do: it splits a single group at its spaces, so "former admins" would be "admins". */
    private List<?> groupsIn(JsonObject claims) {
        String claim = config.groupsClaim().strip();
        // A claim's name can be a URL, with slashes of its own.
        Object groups = claims.containsKey(claim)
                ? claims.getValue(claim)
                : JsonPointer.create().append(List.of(claim.split("/", -1))).queryJson(claims);
        return groups instanceof JsonArray list ? list.getList() : Collections.singletonList(groups);
    }

    /** Anybody could enter a colleague's address, so one that the provider has not verified does not count. */
    private static String nameIn(JsonObject claims) {
        boolean unverified = "false".equals(String.valueOf(claims.getValue("email_verified")));
        return Stream.of("email", "preferred_username", "sub")
                .filter(claim -> !(unverified && claim.equals("email")))
                .flatMap(claim -> Stream.ofNullable(claims.getValue(claim)))
                .map(name -> name.toString().replaceAll("\\p{Cc}", " ").strip())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseThrow();
    }
}

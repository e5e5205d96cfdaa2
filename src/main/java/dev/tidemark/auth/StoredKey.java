package dev.tidemark.auth;

import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A key changes only when an expired session is renewed, so a replica that has read it only needs to learn of its deletion. */
@Entity
@Immutable
@Table(name = "api_key")
class StoredKey extends PanacheEntityBase {
    @Id
    UUID id;

    String name;

    @Enumerated(EnumType.STRING)
    Role role;

    String secretHash;
    List<String> tables;
    List<String> schemas;
    long namedAtVersion;
    Instant createdAt;

    @Nullable
    Instant expiresAt;

    @Nullable
    Instant sessionEndsAt;

    static StoredKey of(KeyRequest request, String secret, long version, @Nullable Instant expiresAt) {
        var key = new StoredKey();
        key.id = UUID.randomUUID();
        key.role = request.role();
        key.name = request.name() == null
                ? key.role.wireName() + "-" + key.id.toString().substring(0, 8)
                : request.name().strip();
        key.secretHash = Secrets.hash(secret);
        key.tables = request.tableNames();
        key.schemas = request.schemaNames();
        key.namedAtVersion = version;
        key.createdAt = Instant.now().truncatedTo(ChronoUnit.MICROS);
        key.expiresAt = expiresAt;
        return key;
    }

    Caller toCaller() {
        Set<TableName> readableTables = tables.stream().map(TableName::parse).collect(Collectors.toUnmodifiableSet());
        Set<String> readableSchemas = schemas.stream().map(Identifier::parse).collect(Collectors.toUnmodifiableSet());
        return new Caller(name, role, id, readableTables, readableSchemas, namedAtVersion, Map.of(), expiresAt, null);
    }

    ApiKey describe(List<String> tableNames, @Nullable String secret) {
        return new ApiKey(id, name, role, List.copyOf(tableNames), List.copyOf(schemas), createdAt, expiresAt, secret);
    }
}

package dev.tidemark.push;

import dev.tidemark.auth.Caller;
import dev.tidemark.db.Sql;
import dev.tidemark.rules.Digests;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps one user's and client's names apart from all others'. */
record ClientScope(Caller caller, String clientId) {
    UUID idOf(String name) {
        return Digests.of(Stream.of(caller.toString(), clientId, name)
                .map(part -> part.length() + ":" + part)
                .collect(Collectors.joining()));
    }

    /** A stored key could be lost in the very restore that it is needed after, so it comes from the database's secret. */
    String keepKey(Connection connection) throws SQLException {
        return Sql.one(
                connection,
                "select pg_catalog.encode(pg_catalog.decode(tidemark.signature(?), 'hex'), 'base64')",
                row -> row.getString(1),
                (Object) ("keep_key " + idOf("")).getBytes(StandardCharsets.UTF_8));
    }
}

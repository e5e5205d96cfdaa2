package dev.tidemark.tracking;

import dev.tidemark.capture.schema.Definition;
import dev.tidemark.capture.schema.DefinitionStore;
import dev.tidemark.catalog.Catalog;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.catalog.Table;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.db.Sql;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A relation in the database, tracked or not.
 *
 * @param refusal why it cannot be tracked correctly
 * @param missingRight the grant that our role needs first
 * @param knownId the id under which it is or was tracked
 */
record Candidate(
        long relation,
        TableName name,
        @Nullable String refusal,
        @Nullable String missingRight,
        @Nullable Integer knownId) {
    private static final String SELECT = """
            select c.oid::int8, n.nspname, c.relname, tidemark.refusal(c.oid), tidemark.missing_right(c.oid),
                   tidemark.known_id(c.oid)
              from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            """;

    static Optional<Candidate> named(Connection connection, TableName name) throws SQLException {
        return Sql.first(
                connection,
                SELECT + "where n.nspname = ?::name and c.relname = ?::name",
                Candidate::read,
                name.schema(),
                name.name());
    }

    /** Users' tables but not their partitions, of one schema or of all. */
    static List<Candidate> tables(Connection connection, @Nullable String schema) throws SQLException {
        return Sql.list(connection, SELECT + """
                where c.relkind in ('r', 'p', 'f') and not c.relispartition and n.nspname = coalesce(?::name, n.nspname)
                  and n.nspname not in ('tidemark', 'information_schema') and n.nspname !~ '^pg_'
                order by 2, 3""", Candidate::read, schema);
    }

    /**
     * Why a schema with these options leaves it out, if it does.
     *
     * @param isNew it came after the schema was tracked
     */
    Optional<String> skipReason(Connection connection, TrackingOptions options, boolean isNew) throws SQLException {
        return Sql.first(
                connection,
                "select tidemark.skip_reason(?::oid, ?::jsonb, ?)",
                row -> row.getString(1),
                relation,
                StoredJson.write(options),
                isNew);
    }

    Definition definition(Connection connection) throws SQLException {
        return DefinitionStore.describe(connection, 0, relation)
                .orElseThrow(() -> new ApiException(ErrorCode.NOT_FOUND, name + " was just dropped.", ""));
    }

    Candidate requireTrackable() {
        String obstacle = obstacle();
        if (obstacle != null) {
            throw new ApiException(refusal != null ? ErrorCode.INVALID_REQUEST : ErrorCode.CONFLICT, obstacle, "");
        }
        return this;
    }

    Optional<Table> in(Catalog catalog) {
        return Optional.ofNullable(knownId).flatMap(catalog::byId);
    }

    /** What it has, or else what its schema would give it. */
    TableOptions optionsIn(Catalog catalog) {
        return in(catalog)
                .map(Table::options)
                .orElseGet(() -> TableOptions.NONE.withSchema(
                        catalog.schemas().getOrDefault(name.schema(), TrackingOptions.DEFAULTS)));
    }

    @Nullable
    String obstacle() {
        return refusal != null ? refusal : missingRight;
    }

    private static Candidate read(ResultSet row) throws SQLException {
        return new Candidate(
                row.getLong(1),
                new TableName(row.getString(2), row.getString(3)),
                row.getString(4),
                row.getString(5),
                row.getObject(6, Integer.class));
    }
}

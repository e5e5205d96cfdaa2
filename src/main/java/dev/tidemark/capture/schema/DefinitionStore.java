package dev.tidemark.capture.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads tables' definitions from PostgreSQL's catalogs, without locking the tables. */
public final class DefinitionStore {
    /** Where a tracked table is now. Both numbers are 0 if it is gone. */
    public record Sighting(int tableId, long relation, long fingerprint) {}

    private DefinitionStore() {}

    public static Optional<Definition> describe(Connection connection, int tableId, long relation) throws SQLException {
        return Sql.first(
                        connection,
                        "select tidemark.describe_table(?, ?::oid)",
                        row -> row.getString(1),
                        tableId,
                        relation)
                .map(json -> StoredJson.read(json, Definition.class));
    }

    public static long locate(Connection connection, int tableId) throws SQLException {
        return Sql.one(connection, "select tidemark.locate(?, tidemark.home())::int8", row -> row.getLong(1), tableId);
    }

    /** A table that is still where it was needs no call of {@code locate}, which would double the cost. */
    public static List<Sighting> sightings(Connection connection) throws SQLException {
        return Sql.list(connection, """
                with located as materialized (
                  select table_id,
                         coalesce((select oid from pg_class where oid = relation and home = (select tidemark.home())),
                                  tidemark.locate(table_id, (select tidemark.home()))) as relation
                    from tidemark.table_state where status <> 'UNTRACKED')
                select table_id, relation::int8, fingerprint
                  from located left join tidemark.fingerprints(array(select relation from located)) using (relation)
                 order by table_id
                """, row -> new Sighting(row.getInt(1), row.getLong(2), row.getLong(3)));
    }

    /** A layout has no type modifier or flags. The catalogs have them if the column is still as it was. */
    static Attribute describeField(Connection connection, Layout layout, Layout.Field field) throws SQLException {
        return Sql.one(
                connection,
                """
                select format_type(type_id, atttypmod), tidemark.describe_type(type_id),
                       attgenerated <> '' or attidentity = 'a', attgenerated = 'v'
                  from (select ?::oid as type_id) field
                  left join pg_attribute on attrelid = ?::oid and attnum = ? and atttypid = type_id""",
                row -> new Attribute(
                        field.number(),
                        field.name(),
                        field.typeId(),
                        row.getString(1),
                        StoredJson.read(row.getString(2), JsonNode.class),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        false,
                        false,
                        null,
                        0,
                        false,
                        null,
                        false,
                        null,
                        null),
                field.typeId(),
                layout.relation(),
                field.number());
    }
}

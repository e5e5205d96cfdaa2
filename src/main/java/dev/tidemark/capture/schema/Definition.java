package dev.tidemark.capture.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as {@code tidemark.describe_table} read it from the catalogs.
 *
 * @param home OIDs, column numbers and stamps can be compared only between definitions with the same home
 * @param partition it has become a partition of another table
 * @param watch equal and not null in two definitions if event triggers saw every statement between them
 * @param refusal why the table cannot be tracked, if so
 * @param labels of the enums in its columns, by OID
 * @param members the table and its partitions, by OID; empty if not known
 */
public record Definition(
        String home,
        long relation,
        String schema,
        String name,
        boolean partitioned,
        boolean partition,
        @Nullable String watch,
        @Nullable String refusal,
        List<Attribute> columns,
        List<Index> indexes,
        List<String> constraints,
        Map<String, String> labels,
        Map<String, Member> members) {

    /**
     * A column.
     *
     * @param virtual computed when read, so triggers do not see its value
     * @param stamp moves when the column's catalog row does; null if the column is known only from a row's layout
     * @param filled rows older than the column show a default that is not stored in them
     */
    public record Attribute(
            int number,
            String name,
            long typeId,
            String type,
            JsonNode form,
            boolean generated,
            boolean virtual,
            boolean notNull,
            boolean hasDefault,
            @Nullable String stamp,
            boolean filled) {

        Attribute named(int newNumber, String newName, long newTypeId) {
            return new Attribute(
                    newNumber, newName, newTypeId, type, form, generated, virtual, notNull, hasDefault, stamp, filled);
        }

        Attribute typed(String newType, JsonNode newForm) {
            return new Attribute(
                    number, name, typeId, newType, newForm, generated, virtual, notNull, hasDefault, stamp, filled);
        }
    }

    /** An index, which {@code identifies} rows if it is unique at all times, whole, and on non-null columns. */
    public record Index(
            long id, String name, List<String> columns, boolean primary, boolean valid, boolean identifies) {
        Index named(String newName, List<String> newColumns) {
            return new Index(id, newName, newColumns, primary, valid, identifies);
        }
    }

    /**
     * A table or partition that carries our triggers.
     *
     * @param triggers moves whenever one of our triggers is touched, even if it ends up as it was
     * @param fault what is wrong with one of them, such as "missing" or "disabled"
     */
    record Member(
            String name,
            long storage,
            String triggers,
            @Nullable String fault) {}

    public TableName tableName() {
        return new TableName(schema, name);
    }

    public Optional<String> triggerFault() {
        return members.values().stream()
                .filter(member -> member.fault() != null)
                .map(member -> "A capture trigger on " + member.name() + " is " + member.fault() + ".")
                .findFirst();
    }

    public Definition withIndexes(List<Index> newIndexes) {
        return new Definition(
                home,
                relation,
                schema,
                name,
                partitioned,
                partition,
                watch,
                refusal,
                columns,
                newIndexes,
                constraints,
                labels,
                members);
    }

    /** Leaves out indexes that are being built concurrently, which get their entry when they are done. */
    public Definition withoutBuildsSince(Definition known) {
        var knownNames = known.indexes.stream().map(Index::name).toList();
        return withIndexes(indexes.stream()
                .filter(index -> index.valid() || knownNames.contains(index.name()))
                .toList());
    }

    /** Takes from {@code other} only what can change without a lock on the table: types and names around it. */
    public Definition withSurroundingsOf(Definition other) {
        if (!home.equals(other.home)) {
            return this;
        }
        var retyped = columns.stream()
                .map(column -> other.columns.stream()
                        .filter(same -> same.number() == column.number() && same.typeId() == column.typeId())
                        .map(same -> column.typed(same.type(), same.form()))
                        .findFirst()
                        .orElse(column))
                .toList();
        var renamedIndexes = indexes.stream()
                .map(index -> other.indexes.stream()
                        .filter(same -> same.id() == index.id())
                        .map(same -> index.named(same.name(), index.columns()))
                        .findFirst()
                        .orElse(index))
                .toList();
        return new Definition(
                home,
                relation,
                other.schema,
                name,
                partitioned,
                partition,
                watch,
                refusal,
                retyped,
                renamedIndexes,
                constraints,
                other.labels,
                members);
    }
}

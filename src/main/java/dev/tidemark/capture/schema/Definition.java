package dev.tidemark.capture.schema;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.db.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table as {@code tidemark.describe_table} read it from the catalogs.
 *
 * @param clusterIdentity from {@code tidemark.home()}. OIDs, column numbers and stamps compare only within one.
 * @param partition it has become a partition of another table
 * @param refusal why the table cannot be tracked, if so
 * @param labels of the enums in its columns, by OID
 * @param members the table and its partitions, by OID; empty if not known
 */
@JsonIgnoreProperties("watch") // Format 1 stored it.
public record Definition(
        @JsonProperty("home") String clusterIdentity,
        long relation,
        String schema,
        String name,
        boolean partitioned,
        boolean partition,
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
     * @param defaultId the OID of its default, or 0
     * @param filled rows older than the column show a default that is not stored in them
     * @param fill the text of that default, if it is known
     * @param enumerated its type is an enum, or an array of one, that is cast by its labels
     * @param labels the OIDs of the enum labels that its values can hold
     * @param reads the numbers of the columns that a stored generated column is computed from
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
            long defaultId,
            boolean filled,
            @Nullable String fill,
            boolean enumerated,
            @Nullable List<String> labels,
            @Nullable List<Integer> reads) {

        Layout.Field field() {
            return new Layout.Field(number, name, typeId);
        }

        /** With the number, name and type OID that a row shows. */
        Attribute seenAs(Layout.Field field, @Nullable String newStamp, @Nullable List<Integer> newReads) {
            return new Attribute(
                    field.number(),
                    field.name(),
                    field.typeId(),
                    type,
                    form,
                    generated,
                    virtual,
                    notNull,
                    hasDefault,
                    newStamp,
                    defaultId,
                    filled,
                    fill,
                    enumerated,
                    labels,
                    newReads);
        }

        Attribute typedAs(Attribute other) {
            return new Attribute(
                    number,
                    name,
                    typeId,
                    other.type,
                    other.form,
                    generated,
                    virtual,
                    notNull,
                    hasDefault,
                    stamp,
                    defaultId,
                    filled,
                    fill,
                    other.enumerated,
                    other.labels,
                    reads);
        }

        Attribute filledWith(boolean isFilled, @Nullable String newFill) {
            return new Attribute(
                    number,
                    name,
                    typeId,
                    type,
                    form,
                    generated,
                    virtual,
                    notNull,
                    hasDefault,
                    stamp,
                    defaultId,
                    isFilled,
                    newFill,
                    enumerated,
                    labels,
                    reads);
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
     * @param storage its file node, or {@link #TRUNCATED}
     * @param toast the OID of its TOAST table, or 0
     * @param empty a partition that was seen to have no pages, and has had no row since
     * @param triggers moves whenever one of our triggers is touched, even if it ends up as it was
     * @param unguarded a new partition, which has inherited the row trigger and has yet to get one for TRUNCATE
     * @param fault what is wrong with one of them, such as "missing" or "disabled"
     */
    record Member(
            String name,
            long storage,
            long toast,
            boolean empty,
            String triggers,
            boolean unguarded,
            @Nullable String fault) {
        /** No row has shown its file node since it was emptied, so no rewrite can have changed a value. */
        static final long TRUNCATED = 0;

        Member storedIn(long newStorage, long newToast) {
            return new Member(name, newStorage, newToast, empty, triggers, unguarded, fault);
        }

        Member withRows() {
            return new Member(name, storage, toast, false, triggers, unguarded, fault);
        }
    }

    public TableName tableName() {
        return new TableName(schema, name);
    }

    public Optional<String> triggerFault() {
        return members.values().stream()
                .filter(member -> member.fault() != null)
                .map(member -> "A capture trigger on " + member.name() + " is " + member.fault() + ".")
                .findFirst();
    }

    /** Says what is left to do if a partition waits for its TRUNCATE trigger. Its rows are captured meanwhile. */
    public Optional<String> pendingTrigger() {
        return members.values().stream()
                .filter(Member::unguarded)
                .map(member -> "The new partition " + member.name() + " is about to get its TRUNCATE trigger.")
                .findFirst();
    }

    /** Whether the file nodes and stamps of the two say anything about what happened between them. */
    boolean isComparableWith(Definition other) {
        return clusterIdentity.equals(other.clusterIdentity) && !members.isEmpty() && !other.members.isEmpty();
    }

    public Definition withIndexes(List<Index> newIndexes) {
        return with(columns, newIndexes, members);
    }

    /** As it is stored. A fill may be an excluded column's value, and is needed only when its column is new. */
    public Definition withoutFills() {
        return with(
                columns.stream()
                        .map(column -> column.filledWith(column.filled(), null))
                        .toList(),
                indexes,
                members);
    }

    /** A partition's size was read at some moment of a transaction, and rows that came later may be sealed already. */
    public Definition withRowsSeenIn(Definition known) {
        return withMembers((oid, member) -> {
            Member was = known.members.get(oid);
            return was != null && !was.empty() ? member.withRows() : member;
        });
    }

    public Definition truncated() {
        return withMembers((oid, member) -> member.storedIn(Member.TRUNCATED, member.toast()));
    }

    Definition withMembers(BiFunction<String, Member, Member> change) {
        var changed = new LinkedHashMap<>(members);
        changed.replaceAll(change);
        return with(columns, indexes, changed);
    }

    Definition with(List<Attribute> newColumns, List<Index> newIndexes, Map<String, Member> newMembers) {
        return new Definition(
                clusterIdentity,
                relation,
                schema,
                name,
                partitioned,
                partition,
                refusal,
                newColumns,
                newIndexes,
                constraints,
                labels,
                newMembers);
    }

    /** Leaves out indexes that are being built concurrently, which get their entry when they are done. */
    public Definition withoutBuildsSince(Definition known) {
        var knownNames = known.indexes.stream().map(Index::name).toList();
        return withIndexes(indexes.stream()
                .filter(index -> index.valid() || knownNames.contains(index.name()))
                .toList());
    }

    /** As {@code tidemark.note_partition} reports it. */
    private boolean isOfPartitionsOnly() {
        return !members.isEmpty() && !members.containsKey(Long.toString(relation));
    }

    /**
     * Takes from {@code other} only what can change without a lock on the table: types and names around it, or the
     * partitions that are all it describes.
     */
    public Definition withSurroundingsOf(Definition other) {
        if (!clusterIdentity.equals(other.clusterIdentity)) {
            return this;
        } else if (other.isOfPartitionsOnly()) {
            var all = new LinkedHashMap<>(members);
            all.putAll(other.members);
            return members.isEmpty() ? this : with(columns, indexes, all);
        }
        var retyped = columns.stream()
                .map(column -> other.columns.stream()
                        .filter(same -> same.number() == column.number() && same.typeId() == column.typeId())
                        .map(column::typedAs)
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
                clusterIdentity,
                relation,
                other.schema,
                name,
                partitioned,
                partition,
                refusal,
                retyped,
                renamedIndexes,
                constraints,
                other.labels,
                members);
    }
}

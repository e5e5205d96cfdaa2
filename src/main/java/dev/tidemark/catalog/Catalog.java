package dev.tidemark.catalog;

import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that is tracked and how, as of one moment. Immutable, so requests read it without a query. */
public final class Catalog {
    private final long generation;
    private final int databaseId;
    private final Retention retention;
    private final ArchiveAfter archiveAfter;
    private final boolean autoCleanup;
    private final Map<String, TrackingOptions> schemas;
    private final Succession succession;
    private final boolean hasVacantNames;
    private final Map<Integer, Table> byId = new LinkedHashMap<>();
    private final Map<TableName, Table> byName = new HashMap<>();

    Catalog(
            long generation,
            int databaseId,
            Retention retention,
            ArchiveAfter archiveAfter,
            boolean autoCleanup,
            Map<String, TrackingOptions> schemas,
            Succession succession,
            boolean hasVacantNames,
            Collection<Table> tables) {
        this.generation = generation;
        this.databaseId = databaseId;
        this.retention = retention;
        this.archiveAfter = archiveAfter;
        this.autoCleanup = autoCleanup;
        this.schemas = Map.copyOf(schemas);
        this.succession = succession;
        this.hasVacantNames = hasVacantNames;
        tables.forEach(table -> byId.put(table.id(), table));
        // A dropped table and a later one may share a name. The name means the one that lives, else the newest.
        tables.stream()
                .sorted(Comparator.comparing(Table::isLive).thenComparing(Table::id))
                .forEach(table -> byName.put(table.name(), table));
    }

    /** Moves whenever anything here, or anything else announced through {@link CatalogStore#announceChange}, does. */
    public long generation() {
        return generation;
    }

    public int databaseId() {
        return databaseId;
    }

    /** The retention of tables that have none of their own. */
    public Retention retention() {
        return retention;
    }

    /** A dropped table follows its heir, unless it was given a retention after it passed its options on. */
    public Retention retentionOf(Table table) {
        Retention asked = sinceReplaced(table).retention();
        return asked != null
                ? asked
                : Objects.requireNonNullElse(heirOf(table).options().effective().retention(), retention);
    }

    /** That of tables that have none of their own. */
    public ArchiveAfter archiveAfter() {
        return archiveAfter;
    }

    /** Chosen as {@link #retentionOf} is. */
    public ArchiveAfter archiveAfterOf(Table table) {
        ArchiveAfter asked = sinceReplaced(table).archiveAfter();
        return asked != null
                ? asked
                : Objects.requireNonNullElse(heirOf(table).options().effective().archiveAfter(), archiveAfter);
    }

    /** Whether a hold stops every purge and erasure of the table's history. That is also its successors' history. */
    public boolean isHeld(Table table) {
        return Stream.concat(Stream.of(table), successorsOf(table))
                .anyMatch(holder -> sinceReplaced(holder).holds()
                        || heirOf(holder).options().effective().holds());
    }

    private static TrackingOptions sinceReplaced(Table table) {
        return Objects.requireNonNullElse(table.options().sinceReplaced(), TrackingOptions.DEFAULTS);
    }

    /** The tables whose name this one took, and theirs in turn. Up to then, their history counts as this one's. */
    public List<Predecessor> predecessorsOf(Table table) {
        return succession.before(table.id());
    }

    /** Those of its predecessors that came with this name, or with one that it had given up by this version. */
    Set<Predecessor> predecessorsAs(Table table, TableName name, long version) {
        return succession.before(table.id(), name, version);
    }

    /** The table that stands for this one: itself, unless it was dropped and another has taken its name. */
    public Table heirOf(Table table) {
        Table heir = table;
        for (var later = successorsOf(table).iterator(); heir.status() == TableStatus.DROPPED && later.hasNext(); ) {
            heir = later.next();
        }
        return heir;
    }

    /** The swaps that a rule follows, which named the table at this version: to its copy, or past its drop. */
    List<Predecessor> swapsSince(int tableId, long version) {
        return succession.swapsSince(tableId, version, this::isDropped);
    }

    /** Those that a key follows. It reads all history, so a table that has one of its own must wait for the drop. */
    List<Predecessor> swapsForKeySince(int tableId, long version) {
        return swapsSince(tableId, version).stream()
                .takeWhile(swap -> isDropped(swap.tableId()) || !succession.cameFromElsewhere(swap))
                .toList();
    }

    private boolean isDropped(int tableId) {
        return byId(tableId)
                .filter(table -> table.status() == TableStatus.DROPPED)
                .isPresent();
    }

    public Stream<Table> successorsOf(Table table) {
        return succession.after(table.id()).stream().flatMap(id -> byId(id).stream());
    }

    /** Whether a new table might have to be tracked: one in a tracked schema, or one that takes a tracked table's name. */
    public boolean expectsNewTables() {
        return hasVacantNames || !schemas.isEmpty();
    }

    /** As it would be with these tables changed, for a check or a dry run. */
    public Catalog with(Collection<Table> changed) {
        var tables = new LinkedHashMap<>(byId);
        changed.forEach(table -> tables.put(table.id(), table));
        return with(retention, tables.values());
    }

    /** As it would be with another retention for the database. */
    public Catalog withRetention(Retention changed) {
        return with(changed, tables());
    }

    private Catalog with(Retention newRetention, Collection<Table> tables) {
        return new Catalog(
                generation,
                databaseId,
                newRetention,
                archiveAfter,
                autoCleanup,
                schemas,
                succession,
                hasVacantNames,
                tables);
    }

    public boolean autoCleanup() {
        return autoCleanup;
    }

    public Map<String, TrackingOptions> schemas() {
        return schemas;
    }

    /** In id order, with dropped and untracked tables, whose history is still readable. */
    public Collection<Table> tables() {
        return byId.values();
    }

    public Optional<Table> byId(int id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Table> find(TableName name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The table that had the name at this version of the log, or else the first to get it since. */
    Optional<Table> firstToHave(TableName name, long version) {
        return succession.firstToLeave(name, version).flatMap(this::byId).or(() -> find(name));
    }

    /** The table that had the name at this version of the log, or first got it, and those that took a name from it since. */
    public Stream<Table> holdersOf(TableName name, long version) {
        return firstToHave(name, version).stream()
                .flatMap(first -> Stream.concat(Stream.of(first), successorsOf(first)));
    }

    public Table require(TableName name) {
        return find(name)
                .orElseThrow(() -> new ApiException(
                        ErrorCode.TABLE_NOT_TRACKED,
                        name + " is not tracked.",
                        "Check the name against GET /v1/tables, or track it with PUT /v1/tables/{table}."));
    }
}

package dev.tidemark.catalog;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides how one table is tracked, and the only place where it is weighed. The sealer keeps it with the
 * table's state, so that it changes in order among the rows and follows the table through renames and swaps.
 *
 * @param own what admins asked of this table
 * @param schema what they asked of its schema. It is a copy, which lasts if the schema is renamed or no longer tracked.
 * @param inSchema whether {@code schema} is such a copy. An upgraded table's can lack options that the schema has.
 * @param inherited names that the table leaves out because another table did
 * @param secrets the columns that are or were named like credentials, kept ones too
 * @param aliases by a column's name, the other names by which the lists mean it: former ones, or another letter case
 * @param sources by a generated column's name, the columns that it reads. Empty for one that is no longer generated,
 *     and still holds what it got from a column that was left out.
 * @param sinceReplaced the part of {@code own} that was asked after another table took its name, if one has
 */
public record TableOptions(
        TrackingOptions own,
        TrackingOptions schema,
        boolean inSchema,
        Set<String> inherited,
        Set<String> secrets,
        Map<String, Set<String>> aliases,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, Set<String>> sources,
        @Nullable TrackingOptions sinceReplaced) {

    public static final TableOptions NONE = new TableOptions(
            TrackingOptions.DEFAULTS, TrackingOptions.DEFAULTS, false, Set.of(), Set.of(), Map.of(), Map.of(), null);

    public TrackingOptions effective() {
        return own.over(schema);
    }

    public CaptureMode captureOrDefault() {
        return Objects.requireNonNullElse(effective().capture(), CaptureMode.ROWS);
    }

    /** Whether a column that is not part of the key is captured. */
    public boolean captures(String column) {
        return omission(column, false).isEmpty();
    }

    /**
     * Why a column is left out, if it is.
     *
     * @param implied {@code includeColumns} need not list it, as with a key
     */
    public Optional<Omission> omission(String column, boolean implied) {
        return omission(column, implied, isDerived(column));
    }

    /** Whether the column's values were computed from those of a secret or excluded one. */
    public boolean isDerived(String column) {
        Set<String> read = sources.get(column);
        return read != null
                && (read.isEmpty()
                        || read.stream()
                                .anyMatch(source -> omission(
                                                source, true, Set.of().equals(sources.get(source)))
                                        .isPresent()));
    }

    /** Whether the column is a secret, is generated from one or is derived, even if it is kept. */
    public boolean isSensitive(String column) {
        return secrets.contains(column)
                || isDerived(column)
                || sources.getOrDefault(column, Set.of()).stream().anyMatch(secrets::contains);
    }

    private Optional<Omission> omission(String column, boolean implied, boolean derived) {
        List<String> included = own.includeColumns() != null ? own.includeColumns() : schema.includeColumns();
        if (lists(own.excludeColumns(), column)) {
            return Optional.of(Omission.TABLE);
        } else if (lists(schema.excludeColumns(), column)) {
            return Optional.of(Omission.SCHEMA);
        } else if (included != null && !implied && !lists(included, column)) {
            return Optional.of(Omission.NOT_INCLUDED);
        } else if (lists(own.keepColumns(), column) || lists(own.includeColumns(), column)) {
            return Optional.empty();
        } else if (lists(inherited, column)) {
            // The schema's lists do not lift this: they apply to the other table too, which still leaves it out.
            return Optional.of(Omission.INHERITED);
        } else if (lists(schema.keepColumns(), column) || lists(included, column)) {
            return Optional.empty();
        } else if (secrets.contains(column)) {
            return Optional.of(Omission.SECRET);
        }
        return derived ? Optional.of(Omission.DERIVED) : Optional.empty();
    }

    /** Whether a list means this column, by its name or an alias. */
    public boolean lists(@Nullable Collection<String> names, String column) {
        return names != null
                && (names.contains(column) || aliasesOf(column).stream().anyMatch(names::contains));
    }

    public Set<String> aliasesOf(String column) {
        return aliases.getOrDefault(column, Set.of());
    }

    /** Every name in every list. */
    public Set<String> listedNames() {
        return Stream.of(own.columnNames(), schema.columnNames(), inherited.stream())
                .flatMap(names -> names)
                .collect(Collectors.toSet());
    }

    /**
     * After a PUT of the table. Its {@code excludeColumns} replaces the inherited exclusions too.
     *
     * @param schemaIsTracked if not, the schema's options can no longer be changed there, so the PUT has the say over them
     */
    public TableOptions patched(OptionsPatch patch, boolean schemaIsTracked) {
        var base = schemaIsTracked || patch.equals(OptionsPatch.NONE) ? this : leavingSchema();
        return new TableOptions(
                patch.applyTo(base.own),
                base.schema,
                base.inSchema,
                patch.setsExcludeColumns() ? Set.of() : inherited,
                secrets,
                aliases,
                sources,
                sinceReplaced == null ? null : patch.applyTo(sinceReplaced));
    }

    /** After it has come under a planned name. No dry run has shown what the table brings along, so no exclusion is lifted. */
    public TableOptions planned(TrackingOptions plan, boolean schemaIsTracked) {
        var after = patched(new OptionsPatch(plan, Set.of()), schemaIsTracked);
        var brought = Stream.concat(
                Stream.ofNullable(effective().excludeColumns()).flatMap(List::stream), inherited.stream());
        return after.inheriting(brought.filter(name -> !lists(after.effective().excludeColumns(), name))
                .toList());
    }

    /** Adds to {@code keepColumns} those of the columns that are left out only as a precaution. */
    public TableOptions keepingSecrets(Collection<String> columns) {
        var kept = columns.stream()
                .filter(column ->
                        omission(column, false).filter(Omission::isPrecaution).isPresent())
                .toList();
        return kept.isEmpty()
                ? this
                : new TableOptions(
                        TrackingOptions.DEFAULTS.withColumns(null, null, kept).over(own),
                        schema,
                        inSchema,
                        inherited,
                        secrets,
                        aliases,
                        sources,
                        sinceReplaced);
    }

    public TableOptions withSchema(TrackingOptions options) {
        return new TableOptions(
                own, options.withExcludeTables(null), true, inherited, secrets, aliases, sources, sinceReplaced);
    }

    /**
     * After a PUT of its schema. Copying all of the schema's options would change more than was asked, where the upgrade
     * gave the table only some.
     *
     * @param all the schema's options after the patch
     */
    public TableOptions withSchemaPatched(OptionsPatch patch, TrackingOptions all) {
        return withSchema(inSchema ? patch.applyTo(schema) : all);
    }

    /** For a table that no longer belongs to its tracked schema: what it had from there becomes its own. */
    public TableOptions leavingSchema() {
        return new TableOptions(
                effective(), TrackingOptions.DEFAULTS, false, inherited, secrets, aliases, sources, sinceReplaced);
    }

    public TableOptions withKey(@Nullable String index) {
        return new TableOptions(
                own.withKey(index), schema, inSchema, inherited, secrets, aliases, sources, sinceReplaced);
    }

    public TableOptions inheriting(Collection<String> names) {
        return new TableOptions(
                own,
                schema,
                inSchema,
                union(inherited.stream(), names.stream()),
                secrets,
                aliases,
                sources,
                sinceReplaced);
    }

    public TableOptions withColumns(
            Set<String> secretColumns, Map<String, Set<String>> columnAliases, Map<String, Set<String>> columnSources) {
        return new TableOptions(
                own, schema, inSchema, inherited, secretColumns, columnAliases, columnSources, sinceReplaced);
    }

    /** After another table has taken this one's name, and with it these options. */
    public TableOptions replaced() {
        return new TableOptions(own, schema, inSchema, inherited, secrets, aliases, sources, TrackingOptions.DEFAULTS);
    }

    /**
     * After this table has taken another's name. Where both have an option, the one that leaks or deletes less stays.
     *
     * @param isItsColumn the other table's options settle these names, whatever this one inherited
     * @param ofDatabase the retention of a table that has no other
     */
    public TableOptions succeeding(TableOptions other, Predicate<String> isItsColumn, Retention ofDatabase) {
        var theirs = other.schema.equals(schema) ? other.own : other.effective();
        var both = theirs.over(own);
        var merged = new TrackingOptions(
                own.capture() == CaptureMode.KEYS ? CaptureMode.KEYS : both.capture(),
                both.excludeColumns(),
                own.includeColumns() != null ? own.includeColumns() : both.includeColumns(),
                both.keepColumns(),
                null,
                own.key() != null ? own.key() : both.key(),
                keepsLongerThan(Objects.requireNonNullElse(other.effective().retention(), ofDatabase))
                        ? own.retention()
                        : theirs.retention(),
                own.archiveAfter() != null ? own.archiveAfter() : theirs.archiveAfter(),
                both.hold());
        var allAliases = new HashMap<>(aliases);
        other.aliases.forEach(
                (column, names) -> allAliases.merge(column, names, (a, b) -> union(a.stream(), b.stream())));
        var allSources = new HashMap<>(other.sources);
        allSources.putAll(sources);
        return new TableOptions(
                merged,
                schema,
                inSchema,
                union(inherited.stream().filter(isItsColumn.negate()), other.inherited.stream()),
                union(secrets.stream(), other.secrets.stream()),
                allAliases,
                allSources,
                sinceReplaced);
    }

    private boolean keepsLongerThan(Retention other) {
        Retention asked = own.retention();
        return asked != null && Retention.longestFirst(Instant.EPOCH).compare(asked, other) < 0;
    }

    private static Set<String> union(Stream<String> one, Stream<String> other) {
        return Stream.concat(one, other).collect(Collectors.toSet());
    }
}

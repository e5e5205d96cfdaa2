package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.capture.schema.Definition.Member;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.log.ResetReason;
import dev.tidemark.log.SchemaDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Compares a table's state with its next definition: what changed, and whether its rows did. */
public final class DefinitionComparison {
    /** How much is known of the statements that led to a definition. */
    public enum Evidence {
        /** Event triggers reported every statement, and this one rewrote no values. */
        NO_REWRITE,
        REWRITE,
        /** Only the catalogs tell, and doubt counts as a change. */
        CATALOGS,
        /** A row's layout, which the catalogs will be checked against at the end of the round. */
        LAYOUT
    }

    /** Types that can become another without a rewrite and then print differently. */
    private static final Set<String> REPRINTED_TYPES = Set.of("cidr", "xml");

    private final Shape olderShape;
    private final Definition older;
    private final Definition newer;
    private final Reshaping reshaping;
    private final Shape.Body body;
    private final boolean sameHome;

    public DefinitionComparison(TableState previous, Definition newer, Reshaping reshaping) {
        olderShape = previous.shape();
        older = previous.definition();
        this.newer = newer;
        this.reshaping = reshaping;
        body = reshaping.body();
        sameHome = older.home().equals(newer.home());
    }

    public static SchemaDiff ofCreation(Definition definition) {
        return SchemaDiff.ofColumns(typedColumns(definition), List.of());
    }

    public static SchemaDiff ofDrop(Definition definition) {
        return SchemaDiff.ofColumns(List.of(), typedColumns(definition));
    }

    public SchemaDiff diff(Evidence evidence) {
        var added = new ArrayList<SchemaDiff.TypedColumn>();
        var renamed = new ArrayList<SchemaDiff.Renaming>();
        var retyped = new ArrayList<SchemaDiff.Retyping>();
        var altered = new ArrayList<String>();
        for (int place = 0; place < newer.columns().size(); place++) {
            Attribute now = newer.columns().get(place);
            if (reshaping.olderPlaceOf(place) == ColumnMatch.NEW) {
                added.add(new SchemaDiff.TypedColumn(now.name(), now.type()));
                continue;
            }
            Attribute was = older.columns().get(reshaping.olderPlaceOf(place));
            if (!was.name().equals(now.name())) {
                renamed.add(new SchemaDiff.Renaming(was.name(), now.name()));
            }
            if (!was.type().equals(now.type()) || !was.form().equals(now.form()) || converted(was, place, evidence)) {
                retyped.add(new SchemaDiff.Retyping(now.name(), was.type(), now.type()));
            }
            if (was.stamp() != null && now.stamp() != null && !flags(was).equals(flags(now))) {
                altered.add(now.name());
            }
        }
        var dropped = IntStream.range(0, older.columns().size())
                .filter(place -> !reshaping.keeps(place))
                .mapToObj(typedColumns(older)::get)
                .toList();
        return new SchemaDiff(
                added,
                dropped,
                renamed,
                retyped,
                altered,
                keyChanged() ? new SchemaDiff.KeyChange(keyNames(olderShape.body()), keyNames(body)) : null,
                older.tableName().equals(newer.tableName())
                        ? null
                        : new SchemaDiff.Renaming(
                                older.tableName().toString(), newer.tableName().toString()),
                onlyIn(indexNames(newer), indexNames(older)),
                onlyIn(indexNames(older), indexNames(newer)),
                onlyIn(newer.constraints(), older.constraints()),
                onlyIn(older.constraints(), newer.constraints()),
                membersOnlyIn(newer, older),
                membersOnlyIn(older, newer));
    }

    /**
     * Why clients must reload the table, if they must.
     *
     * @param partitionsAreNew any added partition was created empty, not attached with rows
     */
    public Optional<ResetReason> reset(Evidence evidence, boolean partitionsAreNew) {
        if (sameHome && older.relation() != newer.relation()) {
            return Optional.of(ResetReason.TABLE_REPLACED);
        } else if (keyChanged()) {
            return Optional.of(ResetReason.KEY_CHANGED);
        } else if (olderShape.capture() != body.capture()
                || body.columns().stream().anyMatch(this::changedCapture)) {
            return Optional.of(ResetReason.OPTIONS_CHANGED);
        } else if (!membersOnlyIn(older, newer).isEmpty()
                || (!partitionsAreNew && !membersOnlyIn(newer, older).isEmpty())) {
            return Optional.of(ResetReason.PARTITIONS_CHANGED);
        }
        boolean rewritten = evidence == Evidence.REWRITE
                || relabelled()
                || IntStream.range(0, body.columns().size())
                        .anyMatch(place -> body.columns().get(place).captured() && valuesChanged(place, evidence));
        return rewritten ? Optional.of(ResetReason.VALUES_REWRITTEN) : Optional.empty();
    }

    /** True even if the triggers are as they were, since writes may have passed while they were not. */
    public boolean triggersTouched() {
        return anyMember((was, now) -> !was.triggers().equals(now.triggers()));
    }

    /** Whether a USING clause may have given the column other values, even of the same type. */
    private boolean converted(Attribute was, int place, Evidence evidence) {
        Attribute now = newer.columns().get(place);
        if (was.stamp() == null || now.stamp() == null || was.stamp().equals(now.stamp())) {
            return false;
        }
        // Any rewrite moves the stamp of a filled column. In a key the doubt counts, since erasures go by it.
        return evidence == Evidence.REWRITE
                ? !was.filled() || body.key().contains(body.columns().get(place).id())
                : evidence == Evidence.CATALOGS && valuesChanged(place, evidence);
    }

    private boolean valuesChanged(int place, Evidence evidence) {
        Attribute now = newer.columns().get(place);
        Attribute was = reshaping.olderPlaceOf(place) == ColumnMatch.NEW
                ? null
                : older.columns().get(reshaping.olderPlaceOf(place));
        boolean retyped = was != null && !was.type().equals(now.type());
        if (was != null && (!was.form().equals(now.form()) || (retyped && REPRINTED_TYPES.contains(was.type())))) {
            return true;
        }
        boolean unchecked = was == null || was.stamp() == null;
        if (evidence != Evidence.CATALOGS) {
            return evidence != Evidence.LAYOUT && unchecked && now.filled();
        }
        if (!membersComparable()) {
            return unchecked || retyped;
        }
        boolean storageMoved = anyMember((before, after) -> before.storage() != after.storage());
        if (was == null || was.stamp() == null) {
            return now.filled() || storageMoved;
        }
        // VACUUM FULL stores a filled column's default in each row, which moves both. So does a USING clause.
        boolean onlyVacuumed = was.filled()
                && !now.filled()
                && older.watch() != null
                && older.watch().equals(newer.watch());
        return storageMoved && !Objects.equals(was.stamp(), now.stamp()) && !onlyVacuumed;
    }

    /** Whether an enum or composite type changed how values print, which needs no lock that writers would wait for. */
    public boolean reprints() {
        return relabelled()
                || newer.columns().stream()
                        .anyMatch(now -> older.columns().stream()
                                .anyMatch(was -> was.typeId() == now.typeId()
                                        && !was.form().equals(now.form())));
    }

    private boolean relabelled() {
        return sameHome
                && newer.labels().entrySet().stream()
                        .anyMatch(label -> !older.labels()
                                .getOrDefault(label.getKey(), label.getValue())
                                .equals(label.getValue()));
    }

    private boolean changedCapture(Column column) {
        return olderShape
                .columnById(column.id())
                .filter(was -> was.captured() != column.captured())
                .isPresent();
    }

    private boolean keyChanged() {
        return !olderShape.body().key().equals(body.key());
    }

    private boolean membersComparable() {
        return sameHome && !older.members().isEmpty() && !newer.members().isEmpty();
    }

    private boolean anyMember(BiPredicate<Member, Member> differs) {
        return membersComparable()
                && older.members().entrySet().stream().anyMatch(was -> {
                    Member now = newer.members().get(was.getKey());
                    return now != null && differs.test(was.getValue(), now);
                });
    }

    private List<String> membersOnlyIn(Definition one, Definition other) {
        if (!one.partitioned() || one.members().isEmpty() || other.members().isEmpty()) {
            return List.of();
        }
        // A restore gives partitions new OIDs and keeps their names.
        var otherNames = other.members().values().stream().map(Member::name).toList();
        return one.members().entrySet().stream()
                .filter(member -> !member.getKey().equals(Long.toString(one.relation())))
                .filter(member -> sameHome
                        ? !other.members().containsKey(member.getKey())
                        : !otherNames.contains(member.getValue().name()))
                .map(Map.Entry::getValue)
                .map(Member::name)
                .toList();
    }

    private static List<SchemaDiff.TypedColumn> typedColumns(Definition definition) {
        return definition.columns().stream()
                .map(column -> new SchemaDiff.TypedColumn(column.name(), column.type()))
                .toList();
    }

    private static List<Boolean> flags(Attribute column) {
        return List.of(column.notNull(), column.hasDefault(), column.generated());
    }

    private static List<String> keyNames(Shape.Body shape) {
        return shape.key().stream()
                .flatMap(id -> shape.columns().stream().filter(column -> column.id() == id))
                .map(Column::name)
                .toList();
    }

    private static List<String> indexNames(Definition definition) {
        return definition.indexes().stream().map(Index::name).toList();
    }

    private static List<String> onlyIn(List<String> one, List<String> other) {
        return one.stream().filter(name -> !other.contains(name)).toList();
    }
}

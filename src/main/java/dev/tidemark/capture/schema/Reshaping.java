package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TrackingOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a table's next shape: which columns carry on, which are captured, and what the key is. */
public final class Reshaping {
    private final List<Column> older;
    private final int[] match;
    private final Definition definition;
    private final TrackingOptions options;
    private final Shape.Body body;
    private final long reprintedAt;
    private int lastColumnId;

    /**
     * Follows {@code previous} to a new definition.
     *
     * @param newOptions what an admin has just asked for, which overrides what was captured so far
     */
    public Reshaping(@Nullable TableState previous, Definition definition, @Nullable TrackingOptions newOptions) {
        this.definition = definition;
        older = previous == null ? List.of() : previous.shape().columns();
        options = newOptions != null || previous == null
                ? Optional.ofNullable(newOptions).orElse(TrackingOptions.DEFAULTS)
                : previous.memory().options();
        reprintedAt = previous == null ? 0 : previous.memory().reprintedAt();
        lastColumnId = previous == null ? 0 : previous.memory().lastColumnId();
        boolean sameRelation = previous != null
                && previous.definition().home().equals(definition.home())
                && previous.definition().relation() == definition.relation();
        List<Attribute> olderAttributes =
                previous == null ? List.of() : previous.definition().columns();
        match = sameRelation
                ? ColumnMatch.byNumber(
                        olderAttributes,
                        definition.columns().stream().map(Attribute::number).toList())
                : ColumnMatch.byName(
                        olderAttributes,
                        definition.columns().stream().map(Attribute::name).toList());

        List<String> keyNames = keyIndex(previous).map(Index::columns).orElse(List.of());
        // Matched by name, a column with a new name may be an excluded one that was renamed out of sight.
        boolean suspectNewNames = !sameRelation && newOptions == null && lostAnExcludedColumn(olderAttributes);
        var columns = new ArrayList<Column>();
        for (int place = 0; place < match.length; place++) {
            Attribute attribute = definition.columns().get(place);
            Column was = match[place] == ColumnMatch.NEW ? null : older.get(match[place]);
            boolean suspect = suspectNewNames && (was == null || !was.name().equals(attribute.name()));
            boolean captured = (was == null || newOptions != null)
                    ? isAskedFor(attribute, keyNames)
                    : staysCaptured(was, attribute, keyNames);
            columns.add(new Column(
                    was == null ? ++lastColumnId : was.id(),
                    attribute.name(),
                    attribute.type(),
                    attribute.form(),
                    captured && !suspect && !attribute.virtual(),
                    attribute.generated()));
        }
        var key = keyNames.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name) && column.captured()))
                .map(Column::id)
                .toList();
        body = new Shape.Body(
                definition.schema(),
                definition.name(),
                definition.partitioned(),
                options.captureOrDefault(),
                columns,
                key.size() == keyNames.size() ? key : List.of());
    }

    public Shape.Body body() {
        return body;
    }

    /** For each column, its place in the previous definition, or {@link ColumnMatch#NEW}. */
    int olderPlaceOf(int place) {
        return match[place];
    }

    boolean keeps(int olderPlace) {
        return Arrays.stream(match).anyMatch(place -> place == olderPlace);
    }

    public TableState.Memory memory(boolean empty) {
        return new TableState.Memory(definition, options, lastColumnId, empty, reprintedAt);
    }

    private boolean isAskedFor(Attribute attribute, List<String> keyNames) {
        return (options.captures(attribute.name()) && !isExcludedInAnotherCase(attribute))
                || (options.includeColumns() != null && keyNames.contains(attribute.name()));
    }

    /** A name that was listed before this table or column existed could not be checked against its spelling. */
    private boolean isExcludedInAnotherCase(Attribute attribute) {
        return options.exclusionsLike(attribute.name())
                .anyMatch(listed ->
                        definition.columns().stream().map(Attribute::name).noneMatch(listed::equals));
    }

    /** A choice follows its column through a rename, and a listed name also claims a column renamed to it. */
    private boolean staysCaptured(Column was, Attribute attribute, List<String> keyNames) {
        boolean renamed = !was.name().equals(attribute.name());
        return options.includeColumns() == null
                ? was.captured() && (!renamed || isAskedFor(attribute, keyNames))
                : was.captured() || (renamed && isAskedFor(attribute, keyNames));
    }

    private boolean lostAnExcludedColumn(List<Attribute> olderAttributes) {
        return IntStream.range(0, older.size())
                .filter(place -> !olderAttributes.get(place).virtual())
                .anyMatch(place -> !older.get(place).captured() && !keeps(place));
    }

    /** The index that the admin named, under that name or on the same columns as before; else the primary key. */
    private Optional<Index> keyIndex(@Nullable TableState previous) {
        var candidates = definition.indexes().stream().filter(Index::identifies).toList();
        var primary = candidates.stream().filter(Index::primary).findFirst();
        if (options.key() == null) {
            return primary;
        }
        List<Column> olderKey = previous == null ? List.of() : previous.shape().keyColumns();
        var olderKeyNow = olderKey.stream()
                .flatMap(column -> IntStream.range(0, match.length)
                        .filter(place -> match[place] == older.indexOf(column))
                        .mapToObj(place -> definition.columns().get(place).name()))
                .toList();
        return candidates.stream()
                .filter(index -> index.name().equals(options.key()))
                .findFirst()
                .or(() -> candidates.stream()
                        .filter(index -> index.columns().equals(olderKeyNow))
                        .findFirst())
                .or(() -> primary);
    }
}

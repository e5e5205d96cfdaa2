package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.capture.schema.Definition.Index;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TableOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a table's next shape: which columns carry on, which are captured, and what the key is. */
public final class Reshaping {
    private final List<Column> older;
    private final int[] match;
    private final Definition definition;
    private final TableOptions options;
    private final Shape.Body body;
    private final long reprintedAt;
    private int lastColumnId;

    /**
     * Follows {@code previous} to a new definition.
     *
     * @param asked the options from now on, which know the columns by their names in {@code previous}
     */
    public Reshaping(@Nullable TableState previous, Definition definition, TableOptions asked) {
        this.definition = definition;
        older = previous == null ? List.of() : previous.shape().columns();
        reprintedAt = previous == null ? 0 : previous.memory().reprintedAt();
        lastColumnId = previous == null ? 0 : previous.memory().lastColumnId();
        boolean sameRelation = previous != null
                && previous.definition().clusterIdentity().equals(definition.clusterIdentity())
                && previous.definition().relation() == definition.relation();
        List<Attribute> olderAttributes =
                previous == null ? List.of() : previous.definition().columns();
        match = ColumnMatch.of(
                olderAttributes,
                definition.columns().stream().map(Attribute::field).toList(),
                sameRelation);
        options = ListedColumns.follow(
                previous == null || sameRelation
                        ? asked
                        : asked.inheriting(ListedColumns.suspects(previous, definition)),
                older,
                match,
                definition);

        List<String> keyNames = keyIndex(previous).map(Index::columns).orElse(List.of());
        boolean sameInclusions = previous != null
                && Objects.equals(
                        previous.memory().options().effective().includeColumns(),
                        options.effective().includeColumns());
        var columns = new ArrayList<Column>();
        var secret = new ArrayList<Integer>();
        for (int place = 0; place < match.length; place++) {
            Attribute attribute = definition.columns().get(place);
            Column was = match[place] == ColumnMatch.NEW ? null : older.get(match[place]);
            int id = was == null ? ++lastColumnId : was.id();
            // A column that was included for being the key stays so while the key is replaced.
            boolean implied = keyNames.contains(attribute.name()) || (sameInclusions && was != null && was.captured());
            Optional<Omission> omission =
                    attribute.virtual() ? Optional.of(Omission.VIRTUAL) : options.omission(attribute.name(), implied);
            if (omission.filter(Omission::isPrecaution).isPresent()) {
                secret.add(id);
            }
            columns.add(new Column(
                    id,
                    attribute.name(),
                    attribute.type(),
                    attribute.form(),
                    omission.isEmpty(),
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
                key.size() == keyNames.size() ? key : List.of(),
                secret);
    }

    public Shape.Body body() {
        return body;
    }

    /** The options that were asked for, knowing the columns by their new names. */
    public TableOptions options() {
        return options;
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

    /** The index that the admin named, under that name or on the same columns as before; else the primary key. */
    private Optional<Index> keyIndex(@Nullable TableState previous) {
        var candidates = definition.indexes().stream().filter(Index::identifies).toList();
        var primary = candidates.stream().filter(Index::primary).findFirst();
        String named = options.own().key();
        if (named == null) {
            return primary;
        }
        List<Column> olderKey = previous == null ? List.of() : previous.shape().keyColumns();
        var olderKeyNow = olderKey.stream()
                .flatMap(column -> IntStream.range(0, match.length)
                        .filter(place -> match[place] == older.indexOf(column))
                        .mapToObj(place -> definition.columns().get(place).name()))
                .toList();
        return candidates.stream()
                .filter(index -> index.name().equals(named))
                .findFirst()
                .or(() -> candidates.stream()
                        .filter(index -> index.columns().equals(olderKeyNow))
                        .findFirst())
                .or(() -> primary);
    }
}

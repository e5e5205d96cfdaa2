package dev.tidemark.sync.source;

import dev.tidemark.log.Entry;
import dev.tidemark.rules.condition.TopicColumn;
import dev.tidemark.value.json.JsonRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a table's entries may concern a reader, told by values alone so that they can be looked up. */
public sealed interface Interest {
    /** The cost of a topic that cannot be looked up. */
    double UNUSABLE = Double.POSITIVE_INFINITY;

    static Interest everyRow() {
        return new Each(List.of());
    }

    static Interest noRow() {
        return new Either(List.of());
    }

    /** The cheapest topics that between them have every entry of interest. Empty if only the whole table has. */
    Optional<List<Topic>> cover(ToDoubleFunction<Topic> cost);

    Stream<Topic> topics();

    /** Takes the entry's old or new row. */
    boolean admits(EntryValues values, @Nullable JsonRow row);

    /** As for a user who is a member of nothing. */
    default boolean admitsNothing() {
        return cover(topic -> UNUSABLE).isPresent();
    }

    /** If true, the entry is found through any {@link #cover}. */
    default boolean includes(Entry entry) {
        var values = EntryValues.of(entry);
        return admits(values, values.before()) || admits(values, values.after());
    }

    /** The rows whose column has one of the values. */
    record Topic(TopicColumn column, GrowingMap<?> values) implements Interest {
        @Override
        public Optional<List<Topic>> cover(ToDoubleFunction<Topic> cost) {
            return cost.applyAsDouble(this) < UNUSABLE ? Optional.of(List.of(this)) : Optional.empty();
        }

        @Override
        public Stream<Topic> topics() {
            return Stream.of(this);
        }

        @Override
        public boolean admits(EntryValues entry, @Nullable JsonRow row) {
            if (entry.hides(column)) {
                return true;
            }
            String value = row == null ? null : column.valueIn(entry.entry().shape(), row);
            return value != null && values.get(value) != null;
        }
    }

    /** The rows that are in all of the parts. */
    record Each(List<Interest> parts) implements Interest {
        @Override
        public Optional<List<Topic>> cover(ToDoubleFunction<Topic> cost) {
            return parts.stream()
                    .flatMap(part -> part.cover(cost).stream())
                    .min(Comparator.comparingDouble(
                            topics -> topics.stream().mapToDouble(cost).sum()));
        }

        @Override
        public Stream<Topic> topics() {
            return parts.stream().flatMap(Interest::topics);
        }

        @Override
        public boolean admits(EntryValues values, @Nullable JsonRow row) {
            return parts.stream().allMatch(part -> part.admits(values, row));
        }
    }

    /** The rows that are in any of the parts. */
    record Either(List<Interest> parts) implements Interest {
        @Override
        public Optional<List<Topic>> cover(ToDoubleFunction<Topic> cost) {
            var all = new ArrayList<Topic>();
            for (var part : parts) {
                var topics = part.cover(cost);
                if (topics.isEmpty()) {
                    return Optional.empty();
                }
                all.addAll(topics.get());
            }
            return Optional.of(all);
        }

        @Override
        public Stream<Topic> topics() {
            return parts.stream().flatMap(Interest::topics);
        }

        @Override
        public boolean admits(EntryValues values, @Nullable JsonRow row) {
            return parts.stream().anyMatch(part -> part.admits(values, row));
        }
    }
}

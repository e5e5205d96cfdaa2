package dev.tidemark.tracking;

import dev.tidemark.capture.schema.SecretNames;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Omission;
import dev.tidemark.catalog.Shape;
import dev.tidemark.catalog.TableOptions;
import dev.tidemark.catalog.TrackingOptions;
import dev.tidemark.tracking.TableInfo.ColumnInfo;
import dev.tidemark.tracking.TableInfo.LeftOutColumn;
import dev.tidemark.tracking.TableInfo.OptionSource;
import dev.tidemark.tracking.TableInfo.OptionSources;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's options as an admin sees them. A listed column may have been renamed, so the lists are made anew. */
record OptionsView(Shape shape, TableOptions options) {
    List<ColumnInfo> columns() {
        return shape.columns().stream()
                .map(column -> new ColumnInfo(
                        column.name(),
                        column.type(),
                        column.captured(),
                        column.generated(),
                        omission(column).orElse(null)))
                .toList();
    }

    List<LeftOutColumn> leftOut() {
        return shape.columns().stream()
                .flatMap(column -> omission(column).map(why -> new LeftOutColumn(column.name(), why)).stream())
                .toList();
    }

    TrackingOptions effective() {
        var all = withTodaysNames(options.effective());
        return new TrackingOptions(
                options.captureOrDefault(),
                all.excludeColumns(),
                all.includeColumns(),
                all.keepColumns(),
                null,
                all.key(),
                all.retention(),
                all.archiveAfter(),
                all.hold());
    }

    TrackingOptions own() {
        return withTodaysNames(options.own());
    }

    /** The table's own options for a document, which also keeps the names that no column has yet. */
    TrackingOptions declared() {
        TrackingOptions own = options.own();
        var excluded = listed(own.excludeColumns(), column -> true);
        excluded.addAll(names(this::isLeftOutForItsPast));
        Predicate<Column> notExcluded = column -> options.captures(column.name());
        var kept = listed(own.keepColumns(), notExcluded);
        return own.withColumns(
                excluded.isEmpty() ? null : List.copyOf(excluded),
                own.includeColumns() == null ? null : List.copyOf(listed(own.includeColumns(), notExcluded)),
                kept.isEmpty() ? null : List.copyOf(kept));
    }

    /** Another database has not seen the renames and copies behind this, so only an exclusion would tell it. */
    private boolean isLeftOutForItsPast(Column column) {
        Omission why = omission(column).orElse(null);
        if (why == Omission.SCHEMA && !shape.keyColumns().contains(column)) {
            return Stream.ofNullable(options.schema().excludeColumns())
                    .flatMap(List::stream)
                    .noneMatch(column.name()::equalsIgnoreCase);
        } else if (why == Omission.SECRET && !shape.keyColumns().contains(column)) {
            return SecretNames.in(shape).noneMatch(column::equals);
        }
        return why == Omission.INHERITED;
    }

    /** Whether a listed name means no column. */
    boolean isMissing(String name) {
        return names(column -> options.lists(List.of(name), column.name())).isEmpty();
    }

    private Set<String> listed(@Nullable List<String> list, Predicate<Column> wanted) {
        var found = new TreeSet<>(names(wanted.and(column -> options.lists(list, column.name()))));
        Stream.ofNullable(list).flatMap(List::stream).filter(this::isMissing).forEach(found::add);
        return found;
    }

    OptionSources sources() {
        return new OptionSources(
                source(TrackingOptions::capture),
                source(TrackingOptions::includeColumns),
                source(TrackingOptions::key),
                source(TrackingOptions::retention),
                source(TrackingOptions::archiveAfter),
                options.schema().holds() ? OptionSource.SCHEMA : source(TrackingOptions::hold));
    }

    private OptionSource source(Function<TrackingOptions, @Nullable Object> option) {
        if (option.apply(options.own()) != null) {
            return OptionSource.TABLE;
        }
        return option.apply(options.schema()) != null ? OptionSource.SCHEMA : OptionSource.DEFAULT;
    }

    /** A PUT takes exclusions or inclusions. Where a table has both, the inclusions that remain say it all. */
    private TrackingOptions withTodaysNames(TrackingOptions asked) {
        var excluded = names(column -> options.lists(asked.excludeColumns(), column.name())
                || omission(column).equals(Optional.of(Omission.INHERITED)));
        boolean includes = asked.includeColumns() != null;
        return asked.withColumns(
                includes || (asked.excludeColumns() == null && excluded.isEmpty()) ? null : excluded,
                includes ? names(Column::captured) : null,
                asked.keepColumns() == null
                        ? null
                        : names(column -> column.captured() && options.lists(asked.keepColumns(), column.name())));
    }

    private List<String> names(Predicate<Column> wanted) {
        return shape.columns().stream().filter(wanted).map(Column::name).toList();
    }

    private Optional<Omission> omission(Column column) {
        if (column.captured()) {
            return Optional.empty();
        }
        boolean secret = shape.body().secret().contains(column.id());
        return options.omission(column.name(), secret).or(() -> Optional.of(Omission.VIRTUAL));
    }
}

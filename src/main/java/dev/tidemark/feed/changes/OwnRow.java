package dev.tidemark.feed.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.log.Entries;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.chain.Redactor;
import dev.tidemark.log.gap.Gap;
import dev.tidemark.log.store.LogQuery;
import dev.tidemark.log.store.LogStore;
import dev.tidemark.rules.TableRule;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row's history as an end user may see it: since its insert, in the columns and names of the rule that it meets. */
record OwnRow(TableRule rule, UUID rowId, Position after, List<Entry> columnResets) implements RowSet {
    @Override
    public Entries open(LogStore log, Connection connection, LogQuery range) throws SQLException {
        var since = LogQuery.of(null, range.after().max(after), range.until()).ofRows(List.of(rowId));
        return log.open(connection, range.descending() ? since.newestFirst() : since);
    }

    /** An update of hidden columns alone would tell that they changed, and when. */
    @Override
    public boolean test(Entry entry) {
        return entry.shape().body().key().equals(rule.table().shape().body().key())
                && (entry.op() == Op.INSERT
                        || !visible(entry, entry.changedColumnIds()).isEmpty());
    }

    @Override
    public Entry shown(Entry entry) {
        var erased = new ArrayList<>(visible(entry, entry.erasedColumnIds()));
        entry.erasedNames().stream().filter(Redactor.ACTOR::equals).forEach(erased::add);
        return new Entry(
                entry.version(),
                entry.position(),
                entry.committedMicros(),
                entry.shape(),
                entry.op(),
                rowId,
                project(entry, entry.key()),
                null,
                entry.changed() == null ? null : json(visible(entry, entry.changedColumnIds())),
                0,
                0,
                project(entry, entry.before()),
                project(entry, entry.after()),
                null,
                erased.isEmpty() ? null : json(erased),
                entry.actor(),
                null,
                null,
                null);
    }

    /** A gap of columns would otherwise name hidden ones. */
    @Override
    public Stream<Gap> shown(Gap gap) {
        if (gap.columns().isEmpty()) {
            return Stream.of(gap);
        }
        return columnResets.stream()
                .filter(reset ->
                        reset.tableId() == gap.tableId() && reset.mark().equals(gap.until()))
                .map(reset -> visible(reset, reset.resetColumnIds()))
                .filter(names -> !names.isEmpty())
                .map(names -> new Gap(gap.tableId(), gap.after(), gap.until(), gap.reason(), names));
    }

    private List<String> visible(Entry entry, List<Integer> columnIds) {
        return rule.columnsOf(entry.shape()).stream()
                .filter(column -> columnIds.contains(column.id()))
                .map(this::nameNow)
                .toList();
    }

    private byte @Nullable [] project(Entry entry, byte @Nullable [] json) {
        if (json == null) {
            return null;
        }
        var row = JsonRow.of(json);
        var out = new JsonBuffer().append('{');
        for (Column column : rule.columnsOf(entry.shape())) {
            int member = row.indexOf(column.name());
            if (member >= 0) {
                (out.size() > 1 ? out.append(',') : out)
                        .appendString(nameNow(column))
                        .append(':');
                row.writeValue(member, out);
            }
        }
        return out.append('}').toByteArray();
    }

    /** An app knows only today's names. */
    private String nameNow(Column column) {
        return rule.nameOf(rule.table().shape().columnById(column.id()).orElseThrow());
    }

    private static byte[] json(List<String> names) {
        return StoredJson.write(names).getBytes(UTF_8);
    }
}

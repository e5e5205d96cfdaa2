package dev.tidemark.feed.net;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.Column;
import dev.tidemark.catalog.Shape;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonRow;
import dev.tidemark.value.type.DateTimeParts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one key's entries add up to. The first entry has the state before them, and the last the state after. */
final class NetChange {
    private static final byte[] KEY = EntryJson.member("key");
    private static final byte[] BEFORE = EntryJson.member("before");
    private static final byte[] AFTER = EntryJson.member("after");
    private static final byte[] CHANGED = EntryJson.member("changed");
    private static final byte[] ERASED = EntryJson.member("erased");
    private static final byte[] UNKNOWN = EntryJson.member("unknown");
    private static final byte[] CREATED_VERSION = EntryJson.member("createdVersion");
    private static final byte[] VERSION = EntryJson.member("version");
    private static final byte[] COMMITTED_AT = EntryJson.member("committedAt");

    /** Null if it is an insert, which has no state before it. */
    private @Nullable Entry first;

    private Position firstAt;
    private Entry last;

    /** Of the newest insert; 0 if none has been seen. */
    private long createdVersion;

    /** Unless it {@link #hasImages}: every column that some update listed. */
    private @Nullable Set<Integer> listed;

    NetChange(Entry entry) {
        first = entry.op() == Op.INSERT ? null : entry;
        firstAt = entry.at();
        last = entry;
        add(entry);
    }

    /** Takes another entry of the key, in any order. One that was taken before does no harm. */
    void add(Entry entry) {
        if (entry.at().isAfter(last.at())) {
            last = entry;
        } else if (entry.at().isBefore(firstAt)) {
            first = entry.op() == Op.INSERT ? null : entry;
            firstAt = entry.at();
        }
        if (entry.op() == Op.INSERT) {
            insertedAt(entry.version());
        }
        if (!hasImages()) {
            listed = listed == null ? new HashSet<>() : listed;
            listed.addAll(entry.changedColumnIds());
        }
    }

    /** Takes the place of {@link #add} for the key's first entry, if that is an insert. */
    void beganWithInsert(Position at) {
        first = null;
        firstAt = at;
    }

    void insertedAt(long version) {
        createdVersion = Math.max(createdVersion, version);
    }

    Entry last() {
        return last;
    }

    boolean hasImages() {
        return hasImages(last.shape());
    }

    /** Whether two rows show all that changed between them. If not, each update's list of columns is needed. */
    static boolean hasImages(Shape shape) {
        return shape.capture() == CaptureMode.ROWS && shape.body().secret().isEmpty();
    }

    /** Whether an insert before the entries seen so far would show in the item. */
    boolean lacksInsert() {
        return createdVersion == 0 && last.op() == Op.UPDATE;
    }

    long size() {
        return last.size() + (first == null || isSingle() ? 0 : first.size());
    }

    /** Adds its item, in the columns of the range's end, unless the entries cancel out. */
    void writeTo(Items items, RangeShapes shapes) {
        boolean exists = last.op() != Op.DELETE;
        if (last.op() == Op.TRUNCATE) {
            write(Op.TRUNCATE, null, NetRows.NONE, items.add());
        } else if (first == null) {
            if (exists) {
                write(Op.INSERT, null, NetRows.of(null, last, shapes), items.add());
            }
        } else if (!exists) {
            write(Op.DELETE, null, NetRows.of(first, last, shapes), items.add());
        } else {
            var rows = NetRows.of(first, last, shapes);
            byte[] changed = isSingle() && shapes.leavesAlone(first, last)
                    ? last.changed()
                    : changed(first, rows, shapes.endOf(last));
            if (changed != null) {
                write(Op.UPDATE, changed, rows, items.add());
            }
        }
    }

    private boolean isSingle() {
        return firstAt.equals(last.at());
    }

    /** Null if the row is known to be as it was. */
    private byte @Nullable [] changed(Entry oldest, NetRows rows, Shape shape) {
        var named = new HashSet<>(listed == null ? Set.<Integer>of() : listed);
        if (isSingle() || !rows.unknown().isEmpty()) {
            named.addAll(oldest.changedColumnIds());
            named.addAll(last.changedColumnIds());
        }
        var before = rows.before() == null || isSingle() ? null : JsonRow.of(rows.before());
        var after = rows.after() == null || isSingle() ? null : JsonRow.of(rows.after());
        var names = new ArrayList<String>();
        int place = 0;
        for (Column column : shape.columns()) {
            int oldMember = before == null || !column.captured() ? -1 : memberOf(before, column, place);
            int newMember = after == null || !column.captured() ? -1 : memberOf(after, column, place);
            place += column.captured() ? 1 : 0;
            boolean differs;
            if (before != null && after != null && oldMember >= 0 && newMember >= 0) {
                differs = !after.sameValue(newMember, before, oldMember);
            } else {
                // A row that was deleted and inserted again may differ anywhere but in its key.
                boolean replaced = createdVersion != 0 && !shape.body().key().contains(column.id());
                differs = isListable(column, shape) && (replaced || named.contains(column.id()));
            }
            if (differs) {
                names.add(column.name());
            }
        }
        // Erased values read as null on both sides, whatever they were.
        boolean inDoubt = rows.erased() != null || !rows.unknown().isEmpty() || rows.after() == null;
        return names.isEmpty() && !inDoubt ? null : NetRows.json(names);
    }

    private static boolean isListable(Column column, Shape shape) {
        return column.captured() || shape.body().secret().contains(column.id());
    }

    private static int memberOf(JsonRow row, Column column, int likely) {
        return likely < row.size() && row.hasName(likely, column.name()) ? likely : row.indexOf(column.name());
    }

    private void write(Op op, byte @Nullable [] changed, NetRows rows, JsonBuffer out) {
        out.appendAscii("{\"table\":").append(last.shape().nameJson());
        EntryJson.writeOp(op, out);
        EntryJson.writeJson(KEY, rows.key(), out);
        EntryJson.writeJson(BEFORE, rows.before(), out);
        EntryJson.writeJson(AFTER, rows.after(), out);
        EntryJson.writeJson(CHANGED, changed, out);
        byte[] erased = op == Op.TRUNCATE ? last.erased() : rows.erased();
        if (erased != null) {
            EntryJson.writeJson(ERASED, erased, out);
        }
        if (!rows.unknown().isEmpty()) {
            EntryJson.writeJson(UNKNOWN, NetRows.json(rows.unknown()), out);
        }
        out.append(CREATED_VERSION);
        if (createdVersion == 0 || op == Op.DELETE) {
            out.appendNull();
        } else {
            out.appendLong(createdVersion);
        }
        out.append(VERSION).appendLong(last.version());
        DateTimeParts.writeFixedWidth(last.committedMicros(), out.append(COMMITTED_AT));
        EntryJson.writeAuthor(last, out);
        out.append('}');
    }
}

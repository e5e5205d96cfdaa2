package dev.tidemark.feed.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.catalog.CaptureMode;
import dev.tidemark.catalog.StoredJson;
import dev.tidemark.delivery.page.Items;
import dev.tidemark.log.ChangedColumns;
import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.log.Position;
import dev.tidemark.log.read.EntryJson;
import dev.tidemark.value.json.JsonBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one key's entries add up to. The first entry has the state before them, and the last the state after. */
final class NetChange {
    private static final byte[] KEY = EntryJson.member("key");
    private static final byte[] BEFORE = EntryJson.member("before");
    private static final byte[] AFTER = EntryJson.member("after");
    private static final byte[] CHANGED = EntryJson.member("changed");
    private static final byte[] ERASED = EntryJson.member("erased");
    private static final byte[] CREATED_VERSION = EntryJson.member("createdVersion");
    private static final byte[] VERSION = EntryJson.member("version");
    private static final byte[] COMMITTED_AT = EntryJson.member("committedAt");

    /** Null if it is an insert, which has no state before it. */
    private @Nullable Entry first;

    private Position firstAt;
    private Entry last;

    /** Of the newest insert; 0 if none has been seen. */
    private long createdVersion;

    /** For a table without images: every column that some update listed. */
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
        return last.shape().capture() == CaptureMode.ROWS;
    }

    /** Whether an insert before the entries seen so far would show in the item. */
    boolean lacksInsert() {
        return createdVersion == 0 && last.op() == Op.UPDATE;
    }

    long size() {
        return last.size() + (first == null || isSingle() ? 0 : first.size());
    }

    /** Adds its item, unless the entries cancel out. */
    void writeTo(Items items) {
        boolean existed = first != null;
        boolean exists = last.op() != Op.DELETE;
        if (last.op() == Op.TRUNCATE) {
            write(Op.TRUNCATE, null, items.add());
        } else if (existed != exists) {
            write(exists ? Op.INSERT : Op.DELETE, null, items.add());
        } else if (exists && first != null) {
            byte[] changed = isSingle() ? last.changed() : changed(first);
            if (changed != null) {
                write(Op.UPDATE, changed, items.add());
            }
        }
    }

    private boolean isSingle() {
        return firstAt.equals(last.at());
    }

    /** Null if the row is known to be as it was. */
    private byte @Nullable [] changed(Entry oldest) {
        byte[] before = oldest.before();
        byte[] after = last.after();
        var shape = last.shape();
        if (before == null || after == null) {
            var columnIds = new HashSet<>(listed == null ? Set.<Integer>of() : listed);
            // A row that was deleted and inserted again may differ anywhere but in its key.
            if (createdVersion != 0) {
                shape.capturedColumns().forEach(column -> columnIds.add(column.id()));
                shape.body().key().forEach(columnIds::remove);
            }
            return ChangedColumns.names(shape, columnIds);
        }
        var columnIds = ChangedColumns.between(oldest.shape(), before, shape, after);
        // Erased values read as null on both sides, whatever they were.
        return columnIds.isEmpty() && erased() == null ? null : ChangedColumns.names(shape, columnIds);
    }

    /** Of both ends, since a column may have been added or renamed in between. */
    private byte @Nullable [] erased() {
        if (first == null || first.erased() == null) {
            return last.erased();
        }
        var names = Stream.concat(first.erasedNames().stream(), last.erasedNames().stream())
                .distinct()
                .toList();
        return StoredJson.write(names).getBytes(UTF_8);
    }

    private void write(Op op, byte @Nullable [] changed, JsonBuffer out) {
        out.appendAscii("{\"table\":").append(last.shape().nameJson());
        EntryJson.writeOp(op, out);
        EntryJson.writeJson(KEY, last.key(), out);
        if (first == null) {
            out.append(BEFORE).appendNull();
        } else {
            first.writeBefore(out.append(BEFORE));
        }
        EntryJson.writeJson(AFTER, last.after(), out);
        EntryJson.writeJson(CHANGED, changed, out);
        if (erased() != null) {
            EntryJson.writeJson(ERASED, erased(), out);
        }
        out.append(CREATED_VERSION);
        if (createdVersion == 0 || op == Op.DELETE) {
            out.appendNull();
        } else {
            out.appendLong(createdVersion);
        }
        out.append(VERSION).appendLong(last.version());
        out.append(COMMITTED_AT).appendTimestamp(last.committedMicros());
        EntryJson.writeAuthor(last, out);
        out.append('}');
    }
}

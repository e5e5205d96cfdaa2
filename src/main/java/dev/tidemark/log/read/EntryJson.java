package dev.tidemark.log.read;

import dev.tidemark.log.Entry;
import dev.tidemark.log.Op;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.DateTimeParts;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes entries by copying their stored bytes. */
public final class EntryJson {
    private static final byte[] TOKEN = ascii("{\"token\":\"");
    private static final byte[] VERSION = ascii("\",\"version\":");
    private static final byte[] POSITION = member("position");
    private static final byte[] COMMITTED_AT = member("committedAt");
    private static final byte[] TABLE = member("table");
    private static final byte[] OP = member("op");
    private static final byte[] KEY = member("key");
    private static final byte[] PREVIOUS_KEY = member("previousKey");
    private static final byte[] CHANGED = member("changed");
    private static final byte[] BEFORE = member("before");
    private static final byte[] AFTER = member("after");
    private static final byte[] ERASED = member("erased");
    private static final byte[] ACTOR = member("actor");
    private static final byte[] CONTEXT = member("context");
    private static final byte[] DB_USER = member("dbUser");
    private static final byte[] DB_ROLE = member("dbRole");
    private static final byte[] LAST = ascii(",\"last\":true}");
    private static final byte[] NOT_LAST = ascii(",\"last\":false}");
    private static final Map<Op, byte[]> OPS = new EnumMap<>(Op.class);

    static {
        for (Op op : Op.values()) {
            OPS.put(op, ascii('"' + op.label() + '"'));
        }
    }

    private EntryJson() {}

    /** An item of /v1/changes. */
    public static void write(Entry entry, Range range, boolean last, JsonBuffer out) {
        writeStart(entry, range, out);
        writeOp(entry.op(), out);
        writeJson(KEY, entry.key(), out);
        if (entry.previousKey() != null) {
            writeJson(PREVIOUS_KEY, entry.previousKey(), out);
        }
        writeJson(CHANGED, entry.changed(), out);
        entry.writeBefore(out.append(BEFORE));
        writeJson(AFTER, entry.after(), out);
        writeEnd(entry, out);
        out.append(last ? LAST : NOT_LAST);
    }

    /** An item of /v1/ddl. */
    public static void writeDdl(Entry entry, Range range, JsonBuffer out) {
        writeStart(entry, range, out);
        writeEnd(entry, out);
        out.append('}');
    }

    /** The bytes of {@code ,"name":} for the methods below. */
    public static byte[] member(String name) {
        return ascii(",\"" + name + "\":");
    }

    public static void writeOp(Op op, JsonBuffer out) {
        writeJson(OP, OPS.get(op), out);
    }

    /** The members {@code actor} and {@code context}, each after a comma. */
    public static void writeAuthor(Entry entry, JsonBuffer out) {
        writeText(ACTOR, entry.actor(), out);
        writeJson(CONTEXT, entry.context(), out);
    }

    public static void writeJson(byte[] member, byte @Nullable [] json, JsonBuffer out) {
        if (json == null) {
            out.append(member).appendNull();
        } else {
            out.append(member).append(json);
        }
    }

    public static void writeText(byte[] member, byte @Nullable [] text, JsonBuffer out) {
        if (text == null) {
            out.append(member).appendNull();
        } else {
            out.append(member).appendString(text, 0, text.length);
        }
    }

    private static void writeStart(Entry entry, Range range, JsonBuffer out) {
        out.append(TOKEN).append(range.token(entry.mark()).encode());
        out.append(VERSION).appendLong(entry.version());
        out.append(POSITION).appendLong(entry.position());
        DateTimeParts.writeFixedWidth(entry.committedMicros(), out.append(COMMITTED_AT));
        out.append(TABLE).append(entry.shape().nameJson());
    }

    private static void writeEnd(Entry entry, JsonBuffer out) {
        byte[] detail = entry.detail();
        if (detail != null && detail.length > 2) {
            out.append(',').append(detail, 1, detail.length - 1);
        }
        if (entry.erased() != null) {
            writeJson(ERASED, entry.erased(), out);
        }
        writeAuthor(entry, out);
        writeText(DB_USER, entry.dbUser(), out);
        writeText(DB_ROLE, entry.dbRole(), out);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}

package dev.tidemark.capture.intake;

import dev.tidemark.log.write.Author;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One {@code tidemark.captured} value. A cursor reuses it, so that a source or author is parsed once for a run of rows. */
public final class IntakeRow {
    /** For an image and for its JSON. Sealing, chaining and serving an update each hold up to five times as much. */
    public static final int MAX_IMAGE_BYTES =
            (int) Math.min(Runtime.getRuntime().maxMemory() / 8, 300_000_000);

    /** In place of a ctid: before an insert, or after a delete. */
    public static final long NO_ROW = -1;

    private static final int NULL = -1;

    private final boolean unicode;
    private long seq;
    private long relation;
    private long oldTid;
    private long newTid;
    private byte[] sourceText = {};
    private Source source = new Source("", 0, "", "");
    private byte @Nullable [] user;
    private byte @Nullable [] role;
    private Author author = Author.NOBODY;
    private byte @Nullable [] oldRow;
    private byte @Nullable [] newRow;

    IntakeRow(boolean unicode) {
        this.unicode = unicode;
    }

    /** Takes the form of {@code record_send}: a count, then each field's type, length and bytes. */
    void read(byte[] sent) {
        var in = ByteBuffer.wrap(sent).position(Integer.BYTES);
        length(in);
        seq = in.getLong();
        length(in);
        // The time counts only per transaction.
        in.getLong();
        relation = length(in) == NULL ? 0 : Integer.toUnsignedLong(in.getInt());
        oldTid = tid(in);
        newTid = tid(in);
        byte[] text = Objects.requireNonNull(bytes(in));
        if (!Arrays.equals(text, sourceText)) {
            sourceText = text;
            source = Source.parse(text);
        }
        byte[] actor = bytes(in);
        byte[] context = bytes(in);
        user = bytes(in);
        role = bytes(in);
        readAuthor(actor, context);
        readBody(length(in) == NULL ? null : sent, in.position());
    }

    /** Adds what was left out of a large row. The body is null if it is too large to read. */
    void complete(byte @Nullable [] actor, byte @Nullable [] context, byte @Nullable [] body) {
        readAuthor(actor, context);
        readBody(body, 0);
    }

    public long seq() {
        return seq;
    }

    /** 0 for an event. */
    public long relation() {
        return relation;
    }

    public Source source() {
        return source;
    }

    public Author author() {
        return author;
    }

    public long oldTid() {
        return oldTid;
    }

    public long newTid() {
        return newTid;
    }

    /** Null if it is too large to read. This lets go of it, so that the caller can. */
    public byte @Nullable [] takeOldRow() {
        byte[] taken = oldRow;
        oldRow = null;
        return taken;
    }

    /** For an event, its details. */
    public byte @Nullable [] takeNewRow() {
        byte[] taken = newRow;
        newRow = null;
        return taken;
    }

    private void readAuthor(byte @Nullable [] actor, byte @Nullable [] context) {
        if (!author.is(actor, context, user, role)) {
            author = new Author(actor, context, user, role, unicode);
        }
    }

    private void readBody(byte @Nullable [] body, int from) {
        oldRow = null;
        newRow = null;
        if (body == null) {
            return;
        } else if (RepeatedStretches.areCutFrom(body, from)) {
            readBody(RepeatedStretches.restore(body, from), 0);
            return;
        }
        int middle = oldTid == NO_ROW ? from : newTid == NO_ROW ? body.length : endOfImage(body, from);
        // The database knows only the sum of the two.
        if (Math.max(middle - from, body.length - middle) <= MAX_IMAGE_BYTES) {
            oldRow = Arrays.copyOfRange(body, from, middle);
            newRow = Arrays.copyOfRange(body, middle, body.length);
        }
    }

    /** An image quotes each field that holds a bracket, and doubles the quotes inside it. */
    private static int endOfImage(byte[] text, int from) {
        boolean quoted = false;
        for (int at = from; at < text.length; at++) {
            if (text[at] == '"') {
                quoted = !quoted;
            } else if (text[at] == ')' && !quoted) {
                return at + 1;
            }
        }
        return text.length;
    }

    private static int length(ByteBuffer in) {
        return in.position(in.position() + Integer.BYTES).getInt();
    }

    private static long tid(ByteBuffer in) {
        return length(in) == NULL
                ? NO_ROW
                : Integer.toUnsignedLong(in.getInt()) << Short.SIZE | Short.toUnsignedInt(in.getShort());
    }

    private static byte @Nullable [] bytes(ByteBuffer in) {
        int length = length(in);
        if (length == NULL) {
            return null;
        }
        var value = new byte[length];
        in.get(value);
        return value;
    }
}

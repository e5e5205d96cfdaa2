package dev.tidemark.audit.past;

import dev.tidemark.log.Head;
import dev.tidemark.log.Mark;
import dev.tidemark.log.Position;
import dev.tidemark.log.token.Coverage;
import dev.tidemark.log.token.PackedJson;
import dev.tidemark.log.token.Token;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How far the reading of a table at one moment has come. Served so far are the rows up to {@code lastKey}, and beyond
 * it those that were first deleted after the moment and up to {@code deletesUntil}.
 *
 * @param current the caller asked for the present, so live rows will do where the log cannot correct them
 * @param seen the newest commit that the served rows rest on
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowCursor(Mark moment, boolean current, Mark seen, Position deletesUntil, byte @Nullable [] lastKey) {
    public static RowCursor start(Mark moment, boolean current) {
        return new RowCursor(moment, current, moment, moment.position(), null);
    }

    public static RowCursor read(Token token) {
        return token.readPayload(in -> {
            boolean current = in.get() == 1;
            var seen = Mark.read(in);
            var deletesUntil = Mark.read(in).position();
            var key = new byte[in.remaining()];
            in.get(key);
            return new RowCursor(
                    token.mark(), current, seen, deletesUntil, key.length == 0 ? null : PackedJson.unpack(key));
        });
    }

    public Token toToken(Coverage coverage) {
        byte[] key = lastKey == null ? new byte[0] : PackedJson.pack(lastKey);
        var out = ByteBuffer.allocate(1 + 2 * Mark.MAX_BYTES + key.length).put((byte) (current ? 1 : 0));
        seen.write(out);
        new Mark(deletesUntil, 0).write(out);
        out.put(key);
        return coverage.token(moment).with(Token.Purpose.ROWS, Arrays.copyOf(out.array(), out.position()));
    }

    RowCursor withDeletes(Head head, Position until) {
        return new RowCursor(moment, current, Mark.of(head), until, lastKey);
    }

    RowCursor withKey(byte[] key) {
        return new RowCursor(moment, current, seen, deletesUntil, key);
    }
}

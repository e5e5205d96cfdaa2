package dev.tidemark.capture;

import dev.tidemark.value.JsonBuffer;
import dev.tidemark.value.JsonText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Who made a change, as the log's last four columns in COPY's binary form. */
final class Author {
    static final Author NOBODY = new Author(null, null, null, null);

    private static final int MAX_ACTOR_CHARACTERS = 1024;
    private static final byte[] NO_ROLE = "none".getBytes(StandardCharsets.UTF_8);

    private final byte[] @Nullable [] raw;
    private final byte[] columns;

    /** Takes the intake's texts. A setting that an earlier transaction made reads as empty, not as null. */
    Author(byte @Nullable [] actor, byte @Nullable [] context, byte @Nullable [] user, byte @Nullable [] role) {
        raw = new byte[][] {actor, context, user, role};
        var out = new JsonBuffer();
        CopyStream.field(out, actor == null || actor.length == 0 ? null : cut(actor));
        if (context == null || context.length == 0) {
            CopyStream.field(out, null);
        } else {
            var json = new JsonBuffer();
            JsonText.writeLenient(context, json);
            CopyStream.field(out, json.toByteArray());
        }
        CopyStream.field(out, user);
        CopyStream.field(out, Arrays.equals(role, NO_ROLE) ? null : role);
        columns = out.toByteArray();
    }

    boolean is(byte @Nullable [] actor, byte @Nullable [] context, byte @Nullable [] user, byte @Nullable [] role) {
        return Arrays.equals(raw[0], actor)
                && Arrays.equals(raw[1], context)
                && Arrays.equals(raw[2], user)
                && Arrays.equals(raw[3], role);
    }

    void write(JsonBuffer out) {
        out.append(columns);
    }

    private static byte[] cut(byte[] actor) {
        if (actor.length <= MAX_ACTOR_CHARACTERS) {
            return actor;
        }
        int[] kept = new String(actor, StandardCharsets.UTF_8)
                .codePoints()
                .limit(MAX_ACTOR_CHARACTERS)
                .toArray();
        return new String(kept, 0, kept.length).getBytes(StandardCharsets.UTF_8);
    }
}

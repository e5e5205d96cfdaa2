package dev.tidemark.log.write;

import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Who made a change, as the log stores it. */
public final class Author {
    public static final Author NOBODY = new Author(null, null, null, null);

    private static final int MAX_ACTOR_CHARACTERS = 1024;
    private static final byte[] NO_ROLE = "none".getBytes(StandardCharsets.UTF_8);

    public final byte @Nullable [] actor;
    public final byte @Nullable [] context;
    public final byte @Nullable [] user;
    public final byte @Nullable [] role;
    private final byte[] @Nullable [] raw;

    /** Takes the intake's texts. A setting that an earlier transaction made reads as empty, not as null. */
    public Author(byte @Nullable [] actor, byte @Nullable [] context, byte @Nullable [] user, byte @Nullable [] role) {
        raw = new byte[][] {actor, context, user, role};
        this.actor = actor == null || actor.length == 0 ? null : cut(actor);
        this.context = context == null || context.length == 0 ? null : asJson(context);
        this.user = user;
        this.role = Arrays.equals(role, NO_ROLE) ? null : role;
    }

    public boolean is(
            byte @Nullable [] actor, byte @Nullable [] context, byte @Nullable [] user, byte @Nullable [] role) {
        return Arrays.equals(raw[0], actor)
                && Arrays.equals(raw[1], context)
                && Arrays.equals(raw[2], user)
                && Arrays.equals(raw[3], role);
    }

    private static byte[] asJson(byte[] context) {
        var json = new JsonBuffer();
        JsonText.writeLenient(context, json);
        return json.toByteArray();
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

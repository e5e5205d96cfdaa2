package dev.tidemark.log.write;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.json.JsonText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who made a change, as the log stores it. */
public final class Author {
    public static final Author NOBODY = new Author(null, null, null, null, true);

    private static final int MAX_ACTOR_CHARACTERS = 1024;
    private static final JsonFactory JSON = new JsonFactory();

    /** Begins an actor that is really {@code request.jwt.claims}. */
    private static final byte CLAIMS_MARK = 1;

    private static final byte[] NO_ROLE = "none".getBytes(StandardCharsets.UTF_8);

    public final byte @Nullable [] actor;
    public final byte @Nullable [] context;
    public final byte @Nullable [] user;
    public final byte @Nullable [] role;
    private final byte[] @Nullable [] raw;

    /**
     * Takes the intake's texts. A setting that an earlier transaction made reads as empty, not as null.
     *
     * @param unicode the database can store every character
     */
    public Author(
            byte @Nullable [] actor,
            byte @Nullable [] context,
            byte @Nullable [] user,
            byte @Nullable [] role,
            boolean unicode) {
        raw = new byte[][] {actor, context, user, role};
        byte[] named = actor != null && actor.length > 0 && actor[0] == CLAIMS_MARK ? subjectOf(actor, unicode) : actor;
        this.actor = named == null || named.length == 0 ? null : cut(named);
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

    /** Null unless the claims are a JSON object with a string or number as {@code sub}. */
    private static byte @Nullable [] subjectOf(byte[] marked, boolean unicode) {
        String claims = new String(marked, 1, marked.length - 1, StandardCharsets.UTF_8);
        try (var parser = JSON.createParser(claims)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("sub") && (value == JsonToken.VALUE_STRING || value.isNumeric())) {
                    return storable(parser.getText(), claims, unicode);
                }
                parser.skipChildren();
            }
            return null;
        } catch (IOException malformed) {
            return null;
        }
    }

    /** A JSON escape can name a character that the log's text column refuses, which would fail the round. It stays an escape. */
    private static byte[] storable(String subject, String claims, boolean unicode) {
        return subject.codePoints()
                .mapToObj(point -> point != 0 && (unicode || point < 0x80 || claims.indexOf(point) >= 0)
                        ? Character.toString(point)
                        : "\\u%04x".formatted(point))
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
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

package dev.tidemark.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.value.json.JsonBuffer;
import dev.tidemark.value.type.ValueType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Jackson as the judge of what the encoder writes. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    public static JsonNode parse(String json) {
        try {
            return MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + json, e);
        }
    }

    public static boolean isValid(String json) {
        try {
            return !MAPPER.readTree(json).isMissingNode();
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    public static String quote(String text) {
        return MAPPER.getNodeFactory().textNode(text).toString();
    }

    public static ValueType type(String kind) {
        return ValueType.of(parse("{\"kind\": \"" + kind + "\", \"scale\": 2, \"point\": \".\"}"));
    }

    public static String encode(ValueType type, String text) {
        var out = new JsonBuffer(0);
        byte[] padded = ("\"" + text + "\"").getBytes(UTF_8);
        type.writeJson(padded, 1, padded.length - 1, out);
        return out.toString();
    }

    public static void assertOneLineOfJson(JsonBuffer out) throws CharacterCodingException {
        String json =
                UTF_8.newDecoder().decode(ByteBuffer.wrap(out.toByteArray())).toString();
        assertThat(isValid(json)).as(json).isTrue();
        assertThat(json).doesNotContain("\n", "\r");
    }
}

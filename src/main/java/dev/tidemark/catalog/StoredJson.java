package dev.tidemark.catalog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.github.benmanes.caffeine.cache.Interner;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Records in the schema's jsonb columns. Its own mapper keeps the stored form apart from HTTP settings. */
public final class StoredJson {
    /** Each column's name and type is held three times over, and most columns have one of a few types. */
    private static final class SharedStrings extends StringDeserializer {
        private static final Interner<String> SHARED = Interner.newWeakInterner();

        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return SHARED.intern(super.deserialize(parser, context));
        }
    }

    /** Shares a type's form, which as a tree of its own would take more memory than the rest of its column. */
    private static final class SharedForms extends JsonDeserializer<JsonNode> implements ContextualDeserializer {
        private static final Interner<JsonNode> SHARED = Interner.newWeakInterner();
        private static final JsonDeserializer<? extends JsonNode> PLAIN =
                JsonNodeDeserializer.getDeserializer(JsonNode.class);

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty member) {
            return member != null && member.getName().equals("form") ? this : PLAIN;
        }

        @Override
        public JsonNode deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return SHARED.intern(PLAIN.deserialize(parser, context));
        }
    }

    private static final ObjectMapper MAPPER = new ObjectMapper()
            .registerModule(new SimpleModule()
                    .addDeserializer(String.class, new SharedStrings())
                    .addDeserializer(JsonNode.class, new SharedForms()));

    private StoredJson() {}

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}

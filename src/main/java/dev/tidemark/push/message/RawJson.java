package dev.tidemark.push.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.io.StringWriter;

/** Reads a value as JSON text with its numbers spelled as sent. A tree would lose the sign of -0 and respell 1e2. */
public final class RawJson extends JsonDeserializer<String> {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        // Most values are scalars, for which a generator would cost more than the copying.
        if (parser.currentToken().isNumeric() || parser.currentToken().isBoolean()) {
            return parser.getText();
        }
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            var quoted = new StringBuilder().append('"');
            JsonStringEncoder.getInstance().quoteAsString(parser.getText(), quoted);
            return quoted.append('"').toString();
        }
        var text = new StringWriter();
        try (var out = JSON.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }

    @Override
    public String getNullValue(DeserializationContext context) {
        return "null";
    }
}

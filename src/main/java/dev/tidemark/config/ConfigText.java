package dev.tidemark.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.problem.Problems;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A configuration document as YAML or JSON. */
@Singleton
class ConfigText {
    /** That of a table in its section, whose name may stand alone. */
    private static final int ENTRY_DEPTH = 2;

    /** YAML 1.1 would read a column named "no" or "on" as a boolean. */
    private final YAMLFactory yaml = YAMLFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    private final ObjectMapper json;

    ConfigText(ObjectMapper json) {
        this.json = json;
        yaml.setStreamReadConstraints(json.getFactory().streamReadConstraints());
    }

    /** The text tells which it is, since curl names neither type unasked. */
    JsonNode parse(byte[] bytes) throws IOException {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceFirst("^\uFEFF", "");
            JsonNode document = text.stripLeading().startsWith("{") ? json.readTree(text) : parseYaml(text);
            if (document == null || !document.isObject()) {
                throw ApiException.invalid(
                        "The document is empty, or is no mapping.",
                        "Send a file with curl's --data-binary, since -d drops its line breaks.");
            }
            return document;
        } catch (CharacterCodingException malformed) {
            throw ApiException.invalid("The document is not UTF-8.", "Save it in that encoding.");
        } catch (JsonProcessingException malformed) {
            throw ApiException.invalid("The document cannot be read: " + reasonFor(malformed) + ".", "");
        }
    }

    String toYaml(JsonNode document) throws IOException {
        var text = new StringWriter();
        try (var generator = yaml.createGenerator(text)) {
            json.writeTree(generator, document);
        }
        return text.toString();
    }

    private @Nullable JsonNode parseYaml(String text) throws IOException {
        try (YAMLParser parser = yaml.createParser(text)) {
            while (parser.nextToken() != null) {
                refuseAlias(parser);
                refuseBlankOption(parser);
            }
        }
        try (YAMLParser parser = yaml.createParser(text)) {
            return json.readTree(parser);
        }
    }

    /** Jackson would read the alias *hidden as the text "hidden", which in a list of exclusions would be a leak. */
    private static void refuseAlias(YAMLParser parser) {
        if (parser.isCurrentAlias()) {
            throw ApiException.invalid(
                    "Line " + parser.currentLocation().getLineNr() + " has a YAML alias.",
                    "Write the value out, or quote a text that starts with *.");
        }
    }

    /** YAML reads a missing value as null, so a template's unset variable would clear a retention, a hold or a list. */
    private static void refuseBlankOption(YAMLParser parser) throws IOException {
        var place = parser.getParsingContext();
        if (parser.hasToken(JsonToken.VALUE_NULL)
                && parser.getText().isEmpty()
                && place.getNestingDepth() > ENTRY_DEPTH) {
            throw new DocumentPath(place.pathAsPointer().toString())
                    .blame(ApiException.invalid(
                            "It has no value.", "Give one, leave it out, or write null to clear it."));
        }
    }

    /** Without the text around the place, which may hold a secret. */
    private static String reasonFor(JsonProcessingException failure) {
        var ofYaml = Problems.cause(failure, MarkedYAMLException.class);
        if (ofYaml.isPresent()) {
            var mark = ofYaml.get().getProblemMark();
            return ofYaml.get().getProblem() + " at line " + (mark.getLine() + 1) + ", column "
                    + (mark.getColumn() + 1);
        }
        String reason = failure.getOriginalMessage().startsWith("Trailing token")
                ? "a second document begins"
                : failure.getOriginalMessage().split(": |, from `", 2)[0];
        var at = failure.getLocation();
        return at == null ? reason : reason + " at line " + at.getLineNr() + ", column " + at.getColumnNr();
    }
}

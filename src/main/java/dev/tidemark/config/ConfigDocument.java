package dev.tidemark.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.catalog.OptionsPatch;
import dev.tidemark.db.Identifier;
import dev.tidemark.db.TableName;
import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.DocumentPath;
import dev.tidemark.retention.RetentionPolicy;
import dev.tidemark.rules.CollectionName;
import dev.tidemark.rules.admin.CollectionRequest;
import dev.tidemark.subscription.definition.SubscriptionDefinition;
import dev.tidemark.subscription.state.Subscription;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What a configuration document asks for. */
record ConfigDocument(
        RetentionPolicy policy,
        List<Part<String, OptionsPatch>> schemas,
        List<Part<TableName, OptionsPatch>> tables,
        List<Part<String, CollectionRequest>> collections,
        List<Part<String, SubscriptionDefinition>> subscriptions) {
    static final String SCHEMAS = "schemas";
    static final String TABLES = "tables";
    static final String COLLECTIONS = "collections";
    static final String SUBSCRIPTIONS = "subscriptions";

    static final List<String> POLICY = List.of("retention", "archiveAfter", "autoCleanup");
    private static final List<String> SECTIONS = List.of(SCHEMAS, TABLES, COLLECTIONS, SUBSCRIPTIONS);

    /**
     * One entry of a section.
     *
     * @param typedAt its path as the document spells it, for messages
     * @param path its path as the service spells it
     * @param body empty for {@code false}, which removes it
     */
    record Part<N, B>(N name, DocumentPath typedAt, DocumentPath path, JsonNode json, Optional<B> body) {}

    static ConfigDocument read(JsonNode document, ObjectMapper json) {
        document.fieldNames().forEachRemaining(member -> {
            if (!POLICY.contains(member) && !SECTIONS.contains(member)) {
                throw DocumentPath.ROOT
                        .to(member)
                        .blame(ApiException.invalid(
                                "It is not a known field.",
                                "Use: " + String.join(", ", POLICY) + ", " + String.join(", ", SECTIONS) + "."));
            }
        });
        var reader = new Reader(document, json);
        var read = new ConfigDocument(
                reader.bind(DocumentPath.ROOT, document.<ObjectNode>deepCopy().retain(POLICY), RetentionPolicy.class),
                reader.section(SCHEMAS, Identifier::parse, Identifier::display, OptionsPatch.class),
                reader.section(TABLES, TableName::parse, TableName::toString, OptionsPatch.class),
                reader.section(COLLECTIONS, CollectionName::parse, name -> name, CollectionRequest.class),
                reader.section(SUBSCRIPTIONS, Subscription::parseName, name -> name, SubscriptionDefinition.class));
        for (var part : read.subscriptions) {
            if (part.body().filter(SubscriptionDefinition::holdsSecret).isPresent()) {
                throw part.typedAt()
                        .blame(ApiException.invalid(
                                "A document must hold no secret.",
                                "Leave it out, and set it once with PUT /v1/subscriptions/" + part.name() + "."));
            }
        }
        return read;
    }

    private record Reader(JsonNode document, ObjectMapper json) {
        <N, B> List<Part<N, B>> section(
                String section, Function<String, N> parse, Function<N, String> spell, Class<B> type) {
            DocumentPath path = DocumentPath.ROOT.to(section);
            JsonNode entries = document.path(section);
            if (!entries.isObject() && !entries.isMissingNode() && !entries.isNull()) {
                throw path.blame(ApiException.invalid("It must be a mapping by name.", ""));
            }
            var parts = new LinkedHashMap<N, Part<N, B>>();
            entries.forEachEntry((typed, body) -> {
                DocumentPath typedAt = path.to(typed);
                try {
                    N name = parse.apply(typed);
                    var part = new Part<>(name, typedAt, path.to(spell.apply(name)), body, bodyOf(typedAt, body, type));
                    var twin = parts.put(name, part);
                    if (twin != null) {
                        throw ApiException.invalid("It names the same as " + twin.typedAt() + ".", "Keep one.");
                    }
                } catch (ApiException mistake) {
                    throw typedAt.blame(mistake);
                }
            });
            return List.copyOf(parts.values());
        }

        /** In YAML, a name with nothing after it is null. */
        private <B> Optional<B> bodyOf(DocumentPath path, JsonNode body, Class<B> type) {
            if (body.equals(BooleanNode.FALSE)) {
                return Optional.empty();
            }
            boolean bare = body.isNull() || body.equals(BooleanNode.TRUE);
            return Optional.of(bind(path, bare ? json.createObjectNode() : body, type));
        }

        <B> B bind(DocumentPath path, JsonNode body, Class<B> type) {
            try {
                return json.treeToValue(body, type);
            } catch (JsonProcessingException mistake) {
                throw path.blame(
                        mistake instanceof JsonMappingException placed
                                ? placed
                                : new JsonMappingException(null, "", mistake));
            }
        }
    }
}

package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testing.TestApi;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ApiDescriptionTest {
    @Inject
    TestApi api;

    @Test
    void everyOperationHasAnIdASummaryTypedResponsesErrorsAndAnExample() {
        var document = document();
        var operations = operations(document);

        assertThat(operations.values())
                .extracting(operation -> operation.path("operationId").asText())
                .doesNotHaveDuplicates();
        assertSoftly(softly -> operations.forEach((name, operation) -> {
            softly.assertThat(operation.path("operationId").asText())
                    .as("id of %s", name)
                    .isNotBlank();
            softly.assertThat(operation.path("summary").asText())
                    .as("summary of %s", name)
                    .isNotBlank();
            var responses = operation.path("responses");
            softly.assertThat(responses.propertyStream().map(Map.Entry::getKey))
                    .as("responses of %s", name)
                    .anyMatch(status -> status.startsWith("2"))
                    .contains("400", "401", "403");
            responses.forEachEntry((status, declared) -> {
                if (!status.equals("204") && !status.equals("304")) {
                    var bodies = resolve(document, declared).path("content");
                    softly.assertThat(!bodies.isEmpty()
                                    && bodies.valueStream()
                                            .noneMatch(
                                                    body -> body.path("schema").isEmpty()))
                            .as("%s of %s is typed", status, name)
                            .isTrue();
                    softly.assertThat(bodies.valueStream()
                                    .anyMatch(body ->
                                            hasExample(body) || hasExample(resolve(document, body.path("schema")))))
                            .as("%s of %s has an example", status, name)
                            .isTrue();
                }
            });
        }));
    }

    @Test // G7
    void noOperationIsAnonymous() {
        operations(document()).keySet().forEach(name -> {
            var methodAndPath = name.replaceAll("\\{[^}]*}", "x").split(" ", 2);
            api.anonymous().send(methodAndPath[0], methodAndPath[1], null).assertStatus(401);
        });
    }

    @Test
    void servesSwaggerUi() {
        assertThat(api.anonymous().get("/q/swagger-ui/").assertStatus(200).body())
                .contains("/q/openapi");
    }

    private JsonNode document() {
        return api.anonymous().get("/q/openapi", "format", "json").ok();
    }

    private static Map<String, JsonNode> operations(JsonNode document) {
        var operations = new LinkedHashMap<String, JsonNode>();
        document.get("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (operation.has("responses")) {
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation);
                    }
                }));
        assertThat(operations).isNotEmpty();
        return operations;
    }

    private static JsonNode resolve(JsonNode document, JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static boolean hasExample(JsonNode node) {
        return node.has("example") || node.has("examples");
    }
}

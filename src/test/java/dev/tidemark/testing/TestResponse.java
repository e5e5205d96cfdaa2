package dev.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.stream.StreamSupport;

/** An HTTP answer. The assertions return it, so that they chain. */
public record TestResponse(int status, HttpHeaders headers, String body) {
    public JsonNode json() {
        return TestJson.parse(body);
    }

    /** The {@code items} of a successful page. */
    public List<JsonNode> items() {
        return StreamSupport.stream(ok().required("items").spliterator(), false).toList();
    }

    /** The header's first value, or null. */
    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    /** The body of an answer that must be a 2xx. */
    public JsonNode ok() {
        assertThat(status).as("status of %s", body).isBetween(200, 299);
        return json();
    }

    public TestResponse assertStatus(int expected) {
        assertThat(status).as("status of %s", body).isEqualTo(expected);
        return this;
    }

    public TestResponse assertProblem(int expectedStatus, String code) {
        assertStatus(expectedStatus);
        assertThat(header("Content-Type")).startsWith("application/problem+json");
        assertThat(json().path("code").asText()).as("code of %s", body).isEqualTo(code);
        return this;
    }

    public String detail() {
        return json().required("detail").asText();
    }
}

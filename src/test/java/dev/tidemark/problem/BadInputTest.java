package dev.tidemark.problem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testing.TestApi;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class BadInputTest {
    @Inject
    TestApi api;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"role": "admin"                           | not valid JSON
            {"role": "admin"} {}                       | goes on after
            {"role": "auditor", "role": "admin"}       | Duplicate field 'role'
            {"role": "auditor", "table": ["t"]}        | 'table' is not a known field. Use: expiresAt, name, role, schemas, tables.
            {"role": "root"}                           | 'role' must be one of: admin, auditor
            {"role": "auditor", "tables": "t"}         | 'tables' must be an array
            {"role": "auditor", "tables": [{}]}        | 'tables[0]' must be a string
            {"role": "auditor", "tables": ["t; drop"]} | 't; drop' is not a valid name
            {}                                         | needs the role
            []                                         | The body must be an object
            ``                                         | The body is empty
            """)
    void namesWhatIsWrongWithABody(String body, String expected) {
        assertThat(api.post("/v1/keys", body)
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains(expected);
    }

    @Test
    void toleratesAByteOrderMark() {
        api.post("/v1/keys", "\uFEFF{\"role\": \"auditor\"}").assertStatus(201);
    }

    @Test
    void namesABadParameter() {
        assertThat(api.get("/v1/keys", "rol", "admin")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .contains("'rol' is not a parameter");
        assertThat(api.delete("/v1/keys/seven")
                        .assertProblem(400, "invalid_request")
                        .detail())
                .isEqualTo("id was 'seven'. Use a UUID.");
    }

    @Test
    void answersRoutingFailuresWithProblems() {
        api.get("/v1/nothing").assertProblem(404, "not_found");
        api.put("/v1/keys", "{}").assertProblem(405, "method_not_allowed");
        api.withHeader("Content-Type", "application/xml")
                .post("/v1/keys", "<a/>")
                .assertProblem(415, "unsupported_media_type");
    }
}

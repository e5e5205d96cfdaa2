package dev.tidemark.ops;

import dev.tidemark.problem.ErrorCode;
import dev.tidemark.problem.Problem;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds to the OpenAPI document what all operations share, so that a resource declares only what is its own. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class SharedApiDescription implements OASFilter {
    private static final String BEARER = "bearer";
    private static final Map<ErrorCode, String> SHARED_ERRORS = new TreeMap<>(Map.of(
            ErrorCode.INVALID_REQUEST, "A parameter or the body is malformed or unknown.",
            ErrorCode.UNAUTHENTICATED, "The credential is missing, unknown, expired or revoked.",
            ErrorCode.FORBIDDEN, "The caller's role or grants do not allow this.",
            ErrorCode.TOO_LARGE, "The body is over a limit.",
            ErrorCode.RATE_LIMITED, "The caller is over a limit. Wait and try again.",
            ErrorCode.UNAVAILABLE, "The database cannot answer at the moment. Try again shortly."));

    @Override
    public Operation filterOperation(Operation operation) {
        var responses = new TreeMap<>(operation.getResponses().getAPIResponses());
        // Quarkus adds these two for @RolesAllowed, and they say less than the shared ones.
        responses
                .values()
                .removeIf(response ->
                        Arrays.asList("Not Authorized", "Not Allowed").contains(response.getDescription()));
        responses.forEach((status, response) -> {
            if (status.compareTo("400") >= 0 && response.getRef() == null) {
                var description = Objects.requireNonNullElse(response.getDescription(), "");
                describe(response, codeFor(Integer.parseInt(status), description), description);
            }
        });
        SHARED_ERRORS.keySet().stream()
                .filter(code -> code != ErrorCode.TOO_LARGE || operation.getRequestBody() != null)
                .forEach(code -> responses.putIfAbsent(
                        String.valueOf(code.status()),
                        OASFactory.createAPIResponse().ref(code.wireName())));
        operation.getResponses().setAPIResponses(responses);
        return operation;
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        var components = document.getComponents();
        components.addSecurityScheme(
                BEARER,
                OASFactory.createSecurityScheme()
                        .type(SecurityScheme.Type.HTTP)
                        .scheme(BEARER)
                        .description("An API key, or an end user's JWT"));
        document.setSecurity(List.of(OASFactory.createSecurityRequirement().addScheme(BEARER)));
        components.addSchema("Problem", problemSchema());
        SHARED_ERRORS.forEach((code, meaning) -> components.addResponse(
                code.wireName(),
                describe(OASFactory.createAPIResponse().description(code.wireName() + ": " + meaning), code, meaning)));
    }

    /** The code that the description names, or else the first one with that status. */
    private static ErrorCode codeFor(int status, String description) {
        var candidates = Arrays.stream(ErrorCode.values())
                .filter(code -> code.status() == status)
                .toList();
        return candidates.stream()
                .filter(code -> description.contains(code.wireName()))
                .findFirst()
                .orElseGet(() -> candidates.get(0));
    }

    private static APIResponse describe(APIResponse response, ErrorCode code, String description) {
        var problem = Problem.of(code, description.replaceFirst("^[a-z_, ]+: ", ""));
        var example = new LinkedHashMap<String, Object>();
        example.put("type", problem.type());
        example.put("title", problem.title());
        example.put("status", problem.status());
        example.put("code", code.wireName());
        example.put("detail", problem.detail());
        if (code.retryable()) {
            response.addHeader(
                    "Retry-After",
                    OASFactory.createHeader().description("Seconds to wait").schema(of(SchemaType.INTEGER)));
        }
        var body = OASFactory.createMediaType()
                .schema(OASFactory.createSchema().ref("Problem"))
                .example(example);
        return response.content(OASFactory.createContent().addMediaType(Problem.MEDIA_TYPE, body));
    }

    private static Schema problemSchema() {
        var codes = Arrays.stream(ErrorCode.values())
                .<Object>map(ErrorCode::wireName)
                .toList();
        return of(SchemaType.OBJECT)
                .description("An error in the form of RFC 9457. Branch on `code`; show `detail` to a person.")
                .addProperty("type", of(SchemaType.STRING))
                .addProperty("title", of(SchemaType.STRING))
                .addProperty("status", of(SchemaType.INTEGER))
                .addProperty("code", of(SchemaType.STRING).enumeration(codes))
                .addProperty("detail", of(SchemaType.STRING))
                .required(List.of("type", "title", "status", "code", "detail"));
    }

    private static Schema of(SchemaType type) {
        return OASFactory.createSchema().addType(type);
    }
}

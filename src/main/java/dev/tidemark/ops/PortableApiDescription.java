package dev.tidemark.ops;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.vertx.core.json.Json;
import java.util.List;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.media.MediaType;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;

/** What linters and client generators need of the OpenAPI document, and annotations cannot say. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class PortableApiDescription implements OASFilter {
    @Override
    public APIResponse filterAPIResponse(APIResponse response) {
        if (response.getContent() != null) {
            response.getContent().getMediaTypes().values().forEach(PortableApiDescription::keepExampleAsText);
        }
        return response;
    }

    /** A row's values may be null. Generators allow that for an empty schema, but not for {@code true}. */
    @Override
    public Schema filterSchema(Schema schema) {
        var values = schema.getAdditionalPropertiesSchema();
        boolean freeForm = schema.getType() != null
                && schema.getType().contains(SchemaType.OBJECT)
                && schema.getRef() == null
                && schema.getProperties() == null;
        if (freeForm && (values == null || Boolean.TRUE.equals(values.getBooleanSchema()))) {
            schema.setAdditionalPropertiesSchema(OASFactory.createSchema());
        }
        return schema;
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        document.setServers(
                List.of(OASFactory.createServer().url("/").description("The service that gave this document")));
        // Problem lists the codes itself, so this one would only be a second, unused type.
        document.getComponents().removeSchema("ErrorCode");
    }

    /** SmallRye parses any example that looks like JSON, such as a line of NDJSON. */
    private static void keepExampleAsText(MediaType body) {
        var example = body.getExample();
        boolean text = body.getSchema() != null
                && List.of(SchemaType.STRING).equals(body.getSchema().getType());
        if (text && example != null && !(example instanceof String)) {
            body.setExample(Json.encode(example) + "\n");
        }
    }
}

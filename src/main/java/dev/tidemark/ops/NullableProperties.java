package dev.tidemark.ops;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.IndexView;
import org.jspecify.annotations.Nullable;

/**
 * Lets a property be null in the OpenAPI document where its record writes null. SmallRye does not read JSpecify's
 * annotation, and a generated client that is not told fails on the first null.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class NullableProperties implements OASFilter {
    private final IndexView index;

    public NullableProperties(IndexView index) {
        this.index = index;
    }

    @Override
    public void filterOpenAPI(OpenAPI document) {
        var schemas = document.getComponents().getSchemas();
        for (ClassInfo known : index.getKnownClasses()) {
            if (!known.isRecord() || !known.name().toString().startsWith("dev.tidemark.")) {
                continue;
            }
            var type = load(known);
            var schema = schemas.get(schemaName(type));
            if (schema != null && describes(schema, type)) {
                Arrays.stream(type.getRecordComponents())
                        .filter(NullableProperties::writesNull)
                        .map(component -> schema.getProperties().get(component.getName()))
                        .filter(Objects::nonNull)
                        .forEach(NullableProperties::allowNull);
            }
        }
    }

    private static Class<?> load(ClassInfo known) {
        try {
            return Class.forName(known.name().toString(), false, NullableProperties.class.getClassLoader());
        } catch (ClassNotFoundException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static String schemaName(Class<?> type) {
        var declared = type.getAnnotation(org.eclipse.microprofile.openapi.annotations.media.Schema.class);
        return declared == null || declared.name().isEmpty() ? type.getSimpleName() : declared.name();
    }

    /** An internal record may share a schema's name. */
    private static boolean describes(Schema schema, Class<?> type) {
        var components = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .collect(Collectors.toSet());
        return schema.getProperties() != null
                && components.containsAll(schema.getProperties().keySet());
    }

    private static boolean writesNull(RecordComponent component) {
        var include = component.getAccessor().getAnnotation(JsonInclude.class);
        if (include == null) {
            include = component.getDeclaringRecord().getAnnotation(JsonInclude.class);
        }
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                && (include == null || include.value() == JsonInclude.Include.ALWAYS);
    }

    private static void allowNull(Schema property) {
        if (property.getRef() != null) {
            property.setAnyOf(List.of(
                    OASFactory.createSchema().ref(property.getRef()),
                    OASFactory.createSchema().addType(SchemaType.NULL)));
            property.setRef(null);
            property.setType(null);
        } else if (property.getType() != null && !property.getType().contains(SchemaType.NULL)) {
            property.addType(SchemaType.NULL);
        }
    }
}

package dev.tidemark.problem;

import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.ext.Provider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Converts numbers, booleans and enums. JAX-RS alone answers 404 for a bad number and reads "yes" as false. */
@Provider
public class ScalarParameters implements ParamConverterProvider {
    @Override
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type genericType, Annotation[] annotations) {
        return Scalars.parses(type) ? new Converter<>(type, nameIn(annotations)) : null;
    }

    private static String nameIn(Annotation[] annotations) {
        for (var annotation : annotations) {
            if (annotation instanceof QueryParam query) {
                return query.value();
            } else if (annotation instanceof PathParam path) {
                return path.value();
            } else if (annotation instanceof HeaderParam header) {
                return header.value();
            }
        }
        return "A parameter";
    }

    private record Converter<T>(Class<T> type, String name) implements ParamConverter<T> {
        @Override
        @SuppressWarnings("unchecked") // Class.cast() refuses the boxed value of a primitive type.
        public T fromString(String text) {
            try {
                return (T) Scalars.parse(type, text);
            } catch (IllegalArgumentException unreadable) {
                throw new ApiException(
                        ErrorCode.INVALID_REQUEST,
                        name + " was '" + text + "'.",
                        "Use " + Scalars.describe(type).orElseThrow() + ".",
                        unreadable);
            }
        }

        @Override
        public String toString(T value) {
            return String.valueOf(value);
        }
    }
}

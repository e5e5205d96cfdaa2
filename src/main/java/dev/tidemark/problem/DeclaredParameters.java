package dev.tidemark.problem;

import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.AnnotatedElement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Refuses a query parameter that the operation does not declare: a mistyped filter would change the answer. */
@Provider
public class DeclaredParameters implements DynamicFeature {
    /** A client's first call has no position yet, and may send it as empty. */
    private static final Set<String> MAY_BE_EMPTY = Set.of("since", "cursor");

    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
        if (resource.getResourceClass().isAnnotationPresent(IgnoresUnknownParameters.class)) {
            return;
        }
        var repeatable = new TreeMap<String, Boolean>();
        for (var parameter : resource.getResourceMethod().getParameters()) {
            collect(parameter, parameter.getType(), repeatable);
        }
        context.register(new Check(repeatable));
    }

    private static void collect(AnnotatedElement element, Class<?> type, Map<String, Boolean> repeatable) {
        var query = element.getAnnotation(QueryParam.class);
        if (query != null) {
            repeatable.put(query.value(), type.isArray() || Collection.class.isAssignableFrom(type));
        } else if (element.isAnnotationPresent(BeanParam.class)) {
            for (Class<?> bean = type; bean != null; bean = bean.getSuperclass()) {
                for (var field : bean.getDeclaredFields()) {
                    collect(field, field.getType(), repeatable);
                }
            }
        }
    }

    /** Holds an operation's parameters, each with whether it may be repeated. */
    private record Check(Map<String, Boolean> repeatable) implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            request.getUriInfo().getQueryParameters().forEach(this::check);
        }

        private void check(String name, List<String> values) {
            var mayRepeat = repeatable.get(name);
            if (mayRepeat == null) {
                throw ApiException.invalid(
                        "'" + name + "' is not a parameter of this operation.",
                        repeatable.isEmpty()
                                ? "It takes none."
                                : "Use: " + String.join(", ", repeatable.keySet()) + ".");
            }
            if (values.size() > 1 && !mayRepeat) {
                throw ApiException.invalid(name + " was given " + values.size() + " times.", "Give it once.");
            }
            for (var value : values) {
                if (value.isEmpty() && !MAY_BE_EMPTY.contains(name)) {
                    throw ApiException.invalid(name + " has no value.", "Give it one, or leave it out.");
                }
                if (value.indexOf('\0') >= 0) {
                    throw ApiException.invalid(
                            name + " holds a NUL character, which PostgreSQL's text cannot.", "Remove it.");
                }
            }
        }
    }
}

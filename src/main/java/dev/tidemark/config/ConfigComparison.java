package dev.tidemark.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.config.ConfigDocument.Part;
import dev.tidemark.config.ConfigReport.ConfigChange;
import dev.tidemark.problem.DocumentPath;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares set-ups, in the form that GET gives. */
final class ConfigComparison {
    private ConfigComparison() {}

    static List<ConfigChange> changes(JsonNode before, JsonNode after) {
        return changes(DocumentPath.ROOT, before, after).toList();
    }

    private static Stream<ConfigChange> changes(DocumentPath path, JsonNode before, JsonNode after) {
        // By their text, since an int and a long of the same value are different nodes.
        if (before.toString().equals(after.toString())) {
            return Stream.empty();
        } else if (before.isObject() && after.isObject()) {
            return Stream.concat(before.propertyStream(), after.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .flatMap(member -> changes(path.to(member), before.path(member), after.path(member)));
        } else if (before.size() == after.size()
                && before.path(0).isObject()
                && after.path(0).isObject()) {
            return IntStream.range(0, before.size())
                    .boxed()
                    .flatMap(place -> changes(path.to(place), before.get(place), after.get(place)));
        }
        return Stream.of(new ConfigChange(path.text(), present(before), present(after)));
    }

    /** The entries, and the options of tables and schemas, that are set up and that the document leaves out. */
    static List<String> unlisted(JsonNode setUp, ConfigDocument document) {
        return Stream.of(
                        unlisted(setUp, ConfigDocument.SCHEMAS, document.schemas(), true),
                        unlisted(setUp, ConfigDocument.TABLES, document.tables(), true),
                        unlisted(setUp, ConfigDocument.COLLECTIONS, document.collections(), false),
                        unlisted(setUp, ConfigDocument.SUBSCRIPTIONS, document.subscriptions(), false))
                .flatMap(paths -> paths)
                .map(DocumentPath::text)
                .toList();
    }

    private static Stream<DocumentPath> unlisted(
            JsonNode setUp, String section, List<? extends Part<?, ?>> parts, boolean byOption) {
        Map<DocumentPath, JsonNode> listed = parts.stream().collect(Collectors.toMap(Part::path, Part::json));
        return setUp.path(section).propertyStream().flatMap(entry -> {
            DocumentPath path = DocumentPath.ROOT.to(section).to(entry.getKey());
            JsonNode body = listed.get(path);
            return body == null
                    ? Stream.of(path)
                    : entry.getValue()
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .filter(option -> byOption && !body.has(option))
                            .map(path::to);
        });
    }

    private static @Nullable JsonNode present(JsonNode value) {
        return value.isMissingNode() ? null : value;
    }
}

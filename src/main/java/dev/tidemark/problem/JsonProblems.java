package dev.tidemark.problem;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with a request's JSON, in terms of the JSON and not of the Java types behind it. */
final class JsonProblems {
    private JsonProblems() {}

    static Problem from(JsonProcessingException failure) {
        var limit = Problems.cause(failure, StreamConstraintsException.class);
        if (limit.isPresent()) {
            var exceeded = limit.get().getOriginalMessage().replaceAll(", from `.*`", "");
            return Problem.of(ErrorCode.TOO_LARGE, exceeded + ". Send a simpler body.");
        }
        return Problem.of(
                ErrorCode.INVALID_REQUEST,
                describe(failure, failure instanceof JsonMappingException mapping ? place(mapping) : "The body"));
    }

    /** @param place what to call the value that is wrong */
    static String describe(JsonProcessingException failure, String place) {
        if (failure instanceof UnrecognizedPropertyException unknown) {
            var known = unknown.getKnownPropertyIds().stream()
                    .map(String::valueOf)
                    .sorted()
                    .collect(Collectors.joining(", "));
            return place + " is not a known field. Use: " + known + ".";
        }
        if (failure instanceof MismatchedInputException mismatch) {
            return mismatch.getOriginalMessage().startsWith("Trailing token")
                    ? "The body goes on after its JSON value. Send a single value."
                    : place + " must be " + expected(mismatch.getTargetType()) + ".";
        }
        var syntax = Problems.cause(failure, StreamReadException.class).orElse(null);
        if (failure instanceof JsonMappingException && (syntax == null || syntax instanceof InputCoercionException)) {
            return place + " is incomplete or out of range. Compare it with /q/swagger-ui.";
        }
        var source = syntax == null ? failure : syntax;
        var reason = source.getOriginalMessage().split(":| \\(", 2)[0];
        var at = source.getLocation();
        return "The body is not valid JSON. " + reason
                + (at == null ? "." : " at line " + at.getLineNr() + ", column " + at.getColumnNr() + ".");
    }

    private static String place(JsonMappingException failure) {
        var path = failure.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining());
        return path.isEmpty() ? "The body" : "'" + path.replaceFirst("^\\.", "") + "'";
    }

    private static String expected(@Nullable Class<?> type) {
        if (type == null) {
            return "of the type that /q/swagger-ui shows";
        }
        if (type.isArray() || Collection.class.isAssignableFrom(type)) {
            return "an array";
        }
        return Scalars.describe(type)
                .orElse(type.getName().startsWith("java.time") ? "an ISO 8601 string" : "an object");
    }
}

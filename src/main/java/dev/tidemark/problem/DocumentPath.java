package dev.tidemark.problem;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonMappingException;
import java.sql.SQLException;

/** A place in a JSON or YAML document, written as a JSON Pointer such as {@code /tables/crm.users/retention}. */
public record DocumentPath(@JsonValue String text) {
    public static final DocumentPath ROOT = new DocumentPath("");

    @FunctionalInterface
    public interface Step<T> {
        T run() throws SQLException;
    }

    @FunctionalInterface
    public interface Action {
        void run() throws SQLException;
    }

    public DocumentPath to(Object member) {
        return new DocumentPath(
                text + "/" + member.toString().replace("~", "~0").replace("/", "~1"));
    }

    public boolean contains(DocumentPath other) {
        return equals(other) || other.text.startsWith(text + "/");
    }

    /** Runs a step for this part of the document, and puts the path before whatever it is refused for. */
    public <T> T call(Step<T> step) throws SQLException {
        try {
            return step.run();
        } catch (ApiException refusal) {
            throw blame(refusal);
        }
    }

    public void run(Action action) throws SQLException {
        call(() -> {
            action.run();
            return this;
        });
    }

    /** A path that is there already is the more exact one. */
    public ApiException blame(ApiException refusal) {
        String detail = refusal.problem().detail();
        return detail.startsWith("At /") || equals(ROOT)
                ? refusal
                : new ApiException(refusal.code(), "At " + text + ":", detail, refusal);
    }

    /** For a failure to bind the part of the document that is here. */
    public ApiException blame(JsonMappingException failure) {
        DocumentPath place = this;
        for (var step : failure.getPath()) {
            place = place.to(step.getFieldName() == null ? step.getIndex() : step.getFieldName());
        }
        return place.blame(Problems.cause(failure, ApiException.class)
                .orElseGet(() -> ApiException.invalid(JsonProblems.describe(failure, "It"), "")));
    }

    @Override
    public String toString() {
        return text;
    }
}

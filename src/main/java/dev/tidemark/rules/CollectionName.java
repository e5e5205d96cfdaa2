package dev.tidemark.rules;

import dev.tidemark.problem.ApiException;
import dev.tidemark.problem.ErrorCode;
import java.util.Locale;
import java.util.regex.Pattern;

/** Collections' names, in which letter case and surrounding spaces do not count. */
public final class CollectionName {
    private static final Pattern VALID = Pattern.compile("[a-z0-9][a-z0-9_.-]{0,62}");

    private CollectionName() {}

    public static String parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        if (!VALID.matcher(name).matches()) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST,
                    "That is not a collection's name.",
                    "Use up to 63 letters, digits, '_', '.' and '-', starting with a letter or digit.");
        }
        return name;
    }

    public static ApiException notFound(String name) {
        return new ApiException(
                ErrorCode.NOT_FOUND,
                "There is no collection named " + parse(name) + ".",
                "An admin lists them with GET /v1/collections and adds one with PUT /v1/collections/{name}.");
    }
}

package dev.tidemark.capture.schema;

import dev.tidemark.capture.schema.Definition.Attribute;
import dev.tidemark.catalog.Cast;
import dev.tidemark.db.ddl.AlterTable.Conversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows the changes of type after which each old value gives its new one, and each new value its old one. */
final class LosslessCasts {
    private enum Family {
        INTEGER,
        NUMERIC,
        TEXT,
        ENUM,
        UUID,
        OTHER
    }

    /**
     * @param length the most characters that a value prints as
     * @param scale a number's decimals, or {@link #ANY}
     */
    private record SqlType(Family family, boolean array, int length, int scale) {}

    private static final int ANY = Integer.MAX_VALUE;
    private static final int MAX_INTEGER_LENGTH = 20;
    private static final int MAX_LABEL_LENGTH = 63;
    private static final int UUID_LENGTH = 36;
    private static final Pattern BUILT_IN = Pattern.compile("([a-z ]+)(?:\\((\\d+)(?:,(\\d+))?\\))?(?:\\[])?");

    /** Types that can become another without a rewrite and then print differently. */
    private static final Set<String> REPRINTED_TYPES = Set.of("cidr", "xml");

    /** By the two types. Through text, some of these would give other values. */
    private static final Map<String, Cast> BETWEEN_FAMILIES = Map.of(
            "date to timestamp without time zone", Cast.of(Cast.Kind.TIMED),
            "real to double precision", Cast.of(Cast.Kind.WIDENED),
            "smallint to double precision", Cast.of(Cast.Kind.SAME),
            "integer to double precision", Cast.of(Cast.Kind.SAME),
            "boolean to integer", Cast.replacing(Map.of("true", "1", "false", "0")),
            "boolean to text", Cast.replacing(Map.of("true", "\"true\"", "false", "\"false\"")));

    private LosslessCasts() {}

    /** For a column whose stored bytes stayed as they were. Empty if they now read as other values. */
    static Optional<List<Cast>> withoutRewrite(Attribute was, Attribute now) {
        if (was.form().equals(now.form())) {
            boolean reprinted = !was.type().equals(now.type()) && REPRINTED_TYPES.contains(was.type());
            return reprinted ? Optional.empty() : Optional.of(List.of());
        }
        // PostgreSQL spares these two the rewrite only in a session whose time zone is UTC.
        return switch (was.form().path("kind").asText() + " to "
                + now.form().path("kind").asText()) {
            case "timestamp to timestamptz" -> Optional.of(List.of(Cast.of(Cast.Kind.ZONED)));
            case "timestamptz to timestamp" -> Optional.of(List.of(Cast.of(Cast.Kind.UNZONED)));
            default -> Optional.empty();
        };
    }

    /** For a column that a statement converted while it rewrote the table. Empty if that may have lost something. */
    static Optional<List<Cast>> ofRewrite(Attribute was, Attribute now, Conversion conversion) {
        if (conversion == Conversion.EXPRESSION) {
            return Optional.empty();
        } else if (conversion != Conversion.THROUGH_TEXT
                && was.type().equals(now.type())
                && was.form().equals(now.form())) {
            return Optional.of(List.of());
        }
        // Prisma and Rails give a timestamp a precision, which every midnight fits.
        Cast between = BETWEEN_FAMILIES.get(was.type() + " to " + now.type().replaceFirst("\\(\\d\\)", ""));
        if (between != null && conversion != Conversion.THROUGH_TEXT) {
            return Optional.of(List.of(between));
        }
        SqlType from = typeOf(was);
        SqlType to = typeOf(now);
        if (from.array() != to.array() || !losesNothing(from, to)) {
            return Optional.empty();
        }
        var casts = new ArrayList<Cast>();
        if (!was.form().equals(now.form())) {
            casts.add(Cast.of(
                    isJsonNumber(was) ? Cast.Kind.QUOTED : isJsonNumber(now) ? Cast.Kind.UNQUOTED : Cast.Kind.SAME));
        }
        if (to.scale() != ANY && to.scale() != from.scale()) {
            casts.add(Cast.rescaling(from.scale(), to.scale()));
        }
        return Optional.of(casts);
    }

    /** A value that does not fit a narrower number or an enum fails the statement. A string may be cut silently. */
    private static boolean losesNothing(SqlType from, SqlType to) {
        return switch (to.family()) {
            case INTEGER -> from.family() == Family.INTEGER;
            case NUMERIC ->
                (from.family() == Family.INTEGER || from.family() == Family.NUMERIC)
                        && (to.scale() == ANY
                                || (to.array() ? to.scale() == from.scale() : to.scale() >= from.scale()));
            case TEXT -> from.family() != Family.OTHER && to.length() >= from.length();
            case ENUM -> from.family() == Family.ENUM || from.family() == Family.TEXT;
            case UUID, OTHER -> false;
        };
    }

    private static SqlType typeOf(Attribute column) {
        boolean array = column.type().endsWith("[]");
        var spelled = BUILT_IN.matcher(column.type());
        if (column.enumerated()) {
            return new SqlType(Family.ENUM, array, MAX_LABEL_LENGTH, ANY);
        } else if (!spelled.matches()) {
            return new SqlType(Family.OTHER, array, ANY, ANY);
        }
        return switch (spelled.group(1)) {
            case "smallint", "integer", "bigint" -> new SqlType(Family.INTEGER, array, MAX_INTEGER_LENGTH, 0);
            case "numeric" -> new SqlType(Family.NUMERIC, array, ANY, limit(spelled.group(3)));
            case "text", "character varying" -> new SqlType(Family.TEXT, array, limit(spelled.group(2)), ANY);
            case "uuid" -> new SqlType(Family.UUID, array, UUID_LENGTH, ANY);
            default -> new SqlType(Family.OTHER, array, ANY, ANY);
        };
    }

    private static int limit(@Nullable String digits) {
        return digits == null ? ANY : Integer.parseInt(digits);
    }

    private static boolean isJsonNumber(Attribute column) {
        return column.type().startsWith("integer") || column.type().startsWith("smallint");
    }
}

package dev.tidemark.rules.condition;

import java.math.BigDecimal;
import java.util.Arrays;

/** PostgreSQL's order of values, on their normal forms. */
final class ValueOrder {
    private ValueOrder() {}

    /** NaN is greater than everything else, and equal to itself. */
    static int numbers(String one, String other) {
        int oneRank = rank(one);
        int otherRank = rank(other);
        return oneRank != 0 || otherRank != 0
                ? Integer.compare(oneRank, otherRank)
                : new BigDecimal(one).compareTo(new BigDecimal(other));
    }

    /** After the year, ISO 8601 sorts as text. The final Z must go, or a whole second would follow its fractions. */
    static int moments(String one, String other) {
        int byYear = Integer.compare(year(one), year(other));
        return byYear != 0 ? byYear : one.replace("Z", "").compareTo(other.replace("Z", ""));
    }

    /** String.compareTo goes by UTF-16 unit, which puts emoji before some letters that the "C" collation puts first. */
    static int texts(String one, String other) {
        return Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray());
    }

    static int year(String moment) {
        return switch (moment) {
            case "-infinity" -> Integer.MIN_VALUE;
            case "infinity" -> Integer.MAX_VALUE;
            default -> Integer.parseInt(moment, 0, moment.indexOf('-', 1), 10);
        };
    }

    private static int rank(String number) {
        return switch (number) {
            case "-Infinity" -> -1;
            case "Infinity" -> 1;
            case "NaN" -> 2;
            default -> 0;
        };
    }
}

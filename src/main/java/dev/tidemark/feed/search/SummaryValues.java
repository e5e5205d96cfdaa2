package dev.tidemark.feed.search;

import dev.tidemark.catalog.Column;
import dev.tidemark.rules.condition.ValueKind;
import org.jspecify.annotations.Nullable;

/** How values are spelled in summaries. The maker and the readers of a summary must agree on this. */
final class SummaryValues {
    /** In the place of a column's id, which is never negative. */
    static final int CONTEXT = -1;

    static final int DB_USER = -2;

    private static final int DIGITS_TO_THE_SECOND = "20270102093000".length();

    private SummaryValues() {}

    /** An item for the filter of whole values. */
    static long item(int columnId, String normalForm) {
        long hash = columnId;
        for (int at = 0; at < normalForm.length(); at++) {
            hash = ((hash + 1) * 0x100000001B3L) ^ normalForm.charAt(at);
        }
        return hash;
    }

    /** Null for a column that no condition compares. Any text is its own normal form. */
    static @Nullable ValueKind kindOf(Column column) {
        return ValueKind.of(column).orElse(column.form().path("kind").asText().equals("text") ? ValueKind.LABEL : null);
    }

    static boolean hasMagnitude(ValueKind kind) {
        return kind.isNumber()
                || kind == ValueKind.DATE
                || kind == ValueKind.TIMESTAMP
                || kind == ValueKind.TIMESTAMPTZ;
    }

    /** A number that is never less for a greater value, though it may be the same. NaN if there is none. */
    static double magnitude(ValueKind kind, String normalForm) {
        if (kind.isNumber()) {
            // PostgreSQL sorts NaN above all other numbers.
            return normalForm.equals("NaN") ? Double.POSITIVE_INFINITY : Double.parseDouble(normalForm);
        }
        if (normalForm.indexOf('-') != "2027".length() || normalForm.endsWith("BC")) {
            return Double.NaN;
        }
        double digits = 0;
        for (int at = 0, taken = 0; at < normalForm.length() && taken < DIGITS_TO_THE_SECOND; at++) {
            int digit = normalForm.charAt(at) - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
                taken++;
            }
        }
        return digits;
    }
}

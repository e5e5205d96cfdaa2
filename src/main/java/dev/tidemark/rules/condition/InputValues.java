package dev.tidemark.rules.condition;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a request gave for one test of a claim or a param.
 *
 * @param values in the column's normal form
 * @param partlyUnknown something was missing or did not fit the column, which counts as SQL's null does in a list
 */
record InputValues(Condition.Input test, Set<String> values, boolean partlyUnknown) {
    /** Takes a string, number or boolean, or a list of them. */
    static InputValues of(Condition.Input test, @Nullable Object given) {
        var values = new HashSet<String>();
        boolean partlyUnknown = false;
        for (Object each : spread(given).toList()) {
            String value = isScalar(each) ? test.column().kind().ofInput(each.toString()) : null;
            if (value == null) {
                partlyUnknown = true;
            } else {
                values.add(value);
            }
        }
        return new InputValues(test, Set.copyOf(values), partlyUnknown || given == null);
    }

    static Stream<?> spread(@Nullable Object given) {
        return given instanceof Collection<?> list ? list.stream() : Stream.ofNullable(given);
    }

    static boolean isScalar(@Nullable Object value) {
        return value instanceof String || value instanceof Number || value instanceof Boolean;
    }

    /** The one test that holds where the column compares well with any of the values. */
    Condition holding() {
        var bound = test.bound();
        if (bound == null || values.isEmpty()) {
            return new Condition.Equals(test.column(), values);
        }
        var kind = test.column().kind();
        String widest = values.stream()
                .reduce((one, other) -> bound.admits(kind.compare(one, other)) ? other : one)
                .orElseThrow();
        return new Condition.Range(test.column(), bound, widest);
    }

    /** The one test that holds where it surely compares well with none. */
    Condition failing() {
        if (partlyUnknown) {
            return new Condition.Equals(test.column(), Set.of());
        }
        return values.isEmpty() ? Condition.all() : holding().negated();
    }
}

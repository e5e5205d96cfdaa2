package dev.tidemark.rules.condition;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The side of a value on which a range lies. */
public enum Bound {
    LT("<"),
    LTE("<="),
    GT(">"),
    GTE(">=");

    private final String operator;

    Bound(String operator) {
        this.operator = operator;
    }

    static Optional<Bound> named(String word) {
        return Stream.of(values()).filter(bound -> bound.word().equals(word)).findFirst();
    }

    /** As a condition spells it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Takes the result of comparing a column's value with the range's. */
    public boolean admits(int order) {
        return switch (this) {
            case LT -> order < 0;
            case LTE -> order <= 0;
            case GT -> order > 0;
            case GTE -> order >= 0;
        };
    }

    String operator() {
        return operator;
    }
}

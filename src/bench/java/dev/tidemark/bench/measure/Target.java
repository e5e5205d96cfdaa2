package dev.tidemark.bench.measure;

import java.math.BigDecimal;

/** A bound on our figure divided by the peer's. */
public record Target(boolean upper, double ratio) {
    public static Target atMost(double ratio) {
        return new Target(true, ratio);
    }

    public static Target atLeast(double ratio) {
        return new Target(false, ratio);
    }

    String verdict(double measured) {
        boolean met = upper ? measured <= ratio : measured >= ratio;
        // A ratio at or below zero comes from noise in a difference.
        return measured > 0 ? (met ? "met" : "**missed**") : "too noisy";
    }

    @Override
    public String toString() {
        return (upper ? "≤ " : "≥ ")
                + BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString() + "×";
    }
}

package dev.tidemark.bench.measure;

/** One call's time on an input, and on one ten times larger. */
public record Timed(String input, String call, double smallMillis, double largeMillis, Target allowed) {
    double growth() {
        return largeMillis / smallMillis;
    }

    /** Above 1 is a miss. */
    double shareOfAllowance() {
        return growth() / allowed.ratio();
    }
}

package dev.tidemark.bench;

import dev.tidemark.bench.measure.Report;
import dev.tidemark.bench.rig.Rig;

/** What every row works with. */
public record Bench(Rig rig, Report report, double scale, int runs) {
    /** Asks for the largest pages. */
    public static final String LIMIT = "&limit=50000";

    public int scaled(int full) {
        return (int) Math.max(1, Math.round(full * scale));
    }
}

package dev.tidemark.bench.wide;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timed;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import dev.tidemark.bench.wide.Input.Grows;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Times every call on an input and on one ten times larger, to find what grows faster than its answer. */
public final class Growth {
    private static final String HEAP = "-Xmx256m";
    private static final Target SAME_ANSWER = Target.atMost(3);
    private static final Target TENFOLD_ANSWER = Target.atMost(15);
    private static final double MILLIS_PER_CALL = 200;
    private static final double UNREPEATABLE_MILLIS = 1_000;
    private static final int LEAST_RUNS = 3;
    private static final int MOST_RUNS = 15;

    private Growth() {}

    public static void run(Bench bench, Input input) throws Exception {
        int size = bench.scaled(input.size);
        try (Service smallService = bench.rig().start(bench.rig().newDatabase(), HEAP);
                Service largeService = bench.rig().start(bench.rig().newDatabase(), HEAP);
                var small = new Sample(smallService, input, size);
                var large = new Sample(largeService, input, 10 * size)) {
            report(bench, input, "tracking it all", Set.of(Grows.TABLES), small.trackingMillis, large.trackingMillis);
            report(bench, input, "sealing it all", Set.of(Grows.values()), small.sealingMillis, large.sealingMillis);
            report(
                    bench,
                    input,
                    "chaining and tallying it all",
                    Set.of(Grows.values()),
                    small.upkeepMillis,
                    large.upkeepMillis);
            for (Call call : Call.all(input)) {
                try {
                    double[] millis = time(call, small, large);
                    report(bench, input, call.name(), call.growsWith(), millis[0], millis[1]);
                } catch (Exception failure) {
                    bench.report().failed(input + ", " + call.name(), failure);
                }
            }
        }
    }

    private static void report(
            Bench bench, Input input, String call, Set<Grows> growsWith, double small, double large) {
        Target allowed = growsWith.contains(input.grows) ? TENFOLD_ANSWER : SAME_ANSWER;
        bench.report().growth(new Timed(input.toString(), call, small, large, allowed));
    }

    /** The first call also loads classes, so it stands only if the call is too slow to repeat. */
    private static double[] time(Call call, Sample small, Sample large) throws Exception {
        double[] first = {millis(call, small), millis(call, large)};
        if (!call.repeatable() || first[1] > UNREPEATABLE_MILLIS) {
            return first;
        }
        List<double[]> pairs = new ArrayList<>();
        double spent = 0;
        while (pairs.size() < MOST_RUNS
                && spent < (pairs.size() < LEAST_RUNS ? UNREPEATABLE_MILLIS : MILLIS_PER_CALL)) {
            double[] pair = {millis(call, small), millis(call, large)};
            pairs.add(pair);
            spent += pair[0] + pair[1];
        }
        return new double[] {Timing.median(pairs, pair -> pair[0]), Timing.median(pairs, pair -> pair[1])};
    }

    private static double millis(Call call, Sample sample) throws Exception {
        return 1e3 * Timing.seconds(() -> call.use().on(sample));
    }
}

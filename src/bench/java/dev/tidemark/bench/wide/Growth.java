package dev.tidemark.bench.wide;

import dev.tidemark.bench.Bench;
import dev.tidemark.bench.measure.Target;
import dev.tidemark.bench.measure.Timing;
import dev.tidemark.bench.rig.Service;
import java.util.List;

/** Times every call on an input and on one ten times larger, to find what grows faster than its answer. */
public final class Growth {
    private static final String HEAP = "-Xmx256m";
    private static final Target SAME_ANSWER = Target.atMost(3);
    private static final Target TENFOLD_ANSWER = Target.atMost(15);
    private static final double MILLIS_PER_CALL = 500;
    private static final double UNREPEATABLE_MILLIS = 5_000;
    private static final int MOST_RUNS = 15;

    private Growth() {}

    public static void run(Bench bench, Input input) throws Exception {
        int size = bench.scaled(input.size);
        try (Service smallService = bench.rig().start(bench.rig().newDatabase(), HEAP);
                Service largeService = bench.rig().start(bench.rig().newDatabase(), HEAP);
                var small = new Sample(smallService, input, size);
                var large = new Sample(largeService, input, 10 * size)) {
            bench.report()
                    .growth(
                            input.toString(),
                            "sealing it all",
                            small.sealingMillis,
                            large.sealingMillis,
                            input.grows == Input.Grows.TABLES ? SAME_ANSWER : TENFOLD_ANSWER);
            for (Call call : Call.all()) {
                try {
                    double[] millis = time(call, small, large);
                    bench.report()
                            .growth(
                                    input.toString(),
                                    call.name(),
                                    millis[0],
                                    millis[1],
                                    call.growsWith().contains(input.grows) ? TENFOLD_ANSWER : SAME_ANSWER);
                } catch (Exception failure) {
                    bench.report().failed(input + ", " + call.name(), failure);
                }
            }
        }
    }

    /** The first call also loads classes, so it stands only if the call is too slow to repeat. */
    private static double[] time(Call call, Sample small, Sample large) throws Exception {
        double[] first = {millis(call, small), millis(call, large)};
        double pair = first[0] + first[1];
        if (pair > UNREPEATABLE_MILLIS) {
            return first;
        }
        int runs = (int) Math.max(1, Math.min(MOST_RUNS, MILLIS_PER_CALL / pair));
        return Timing.medians(runs, List.of(() -> millis(call, small), () -> millis(call, large)));
    }

    private static double millis(Call call, Sample sample) throws Exception {
        return 1e3 * Timing.seconds(() -> call.use().on(sample));
    }
}

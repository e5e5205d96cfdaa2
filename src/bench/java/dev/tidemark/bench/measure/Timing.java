package dev.tidemark.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

public final class Timing {
    public interface Action {
        void run() throws Exception;
    }

    private Timing() {}

    public static double seconds(Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1e9;
    }

    /** Gives each contender's results. They take turns, a different one first in each round, after one untimed round. */
    public static <T> List<List<T>> interleave(int runs, List<Callable<T>> contenders) throws Exception {
        List<List<T>> results = new ArrayList<>();
        for (Callable<T> contender : contenders) {
            contender.call();
            results.add(new ArrayList<>());
        }
        for (int round = 0; round < runs; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int next = (round + turn) % contenders.size();
                results.get(next).add(contenders.get(next).call());
            }
        }
        return results;
    }

    public static double[] medians(int runs, List<Callable<Double>> contenders) throws Exception {
        return interleave(runs, contenders).stream()
                .mapToDouble(results -> median(results, Double::doubleValue))
                .toArray();
    }

    public static <T> double median(List<T> results, ToDoubleFunction<T> figure) {
        return quantile(results.stream().mapToDouble(figure), 0.5);
    }

    public static double quantile(DoubleStream values, double share) {
        double[] sorted = values.sorted().toArray();
        double rank = share * (sorted.length - 1);
        double below = sorted[(int) rank];
        return below + (sorted[(int) Math.ceil(rank)] - below) * (rank % 1);
    }
}

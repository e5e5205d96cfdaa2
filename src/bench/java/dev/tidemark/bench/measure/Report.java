package dev.tidemark.bench.measure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Collects figures into Markdown tables, and echoes each to standard error as it arrives. */
public final class Report {
    private static final List<String> TARGETS =
            List.of("Work", "Tidemark", "Peer", "Peer's figure", "Ratio", "Target", "Result");
    private static final List<String> FIGURES = List.of("Also measured", "Figure");
    private static final List<String> GROWTH =
            List.of("Input", "Call", "Small", "Ten times larger", "Growth", "Allowed", "Result");
    private static final List<String> SUMMARY =
            List.of("Input", "Calls", "Worst growth, and allowed", "Slowest at the larger size", "Missed");
    private static final List<String> FAILURES = List.of("Failed", "Why");

    private final Map<List<String>, List<String>> tables = new LinkedHashMap<>();
    private final Map<String, List<Timed>> growths = new LinkedHashMap<>();

    public void compare(String work, String unit, double ours, String peer, double theirs, Target target) {
        double ratio = ours / theirs;
        add(
                TARGETS,
                work,
                amount(ours, unit),
                peer,
                amount(theirs, unit),
                times(ratio),
                target.toString(),
                target.verdict(ratio));
    }

    public void figure(String what, String unit, double value) {
        add(FIGURES, what, amount(value, unit));
    }

    public void growth(Timed timed) {
        growths.computeIfAbsent(timed.input(), unused -> new ArrayList<>()).add(timed);
        add(
                GROWTH,
                timed.input(),
                timed.call(),
                amount(timed.smallMillis(), "ms"),
                amount(timed.largeMillis(), "ms"),
                times(timed.growth()),
                timed.allowed().toString(),
                timed.allowed().verdict(timed.growth()));
    }

    public void failed(String work, Exception failure) {
        add(FAILURES, work, failure.toString().replaceAll("[\\s|]+", " "));
    }

    public boolean hasFailures() {
        return tables.containsKey(FAILURES);
    }

    public String markdown() {
        tables.remove(SUMMARY);
        growths.forEach(this::summarise);
        return List.of(TARGETS, FIGURES, GROWTH, SUMMARY, FAILURES).stream()
                .filter(tables::containsKey)
                .map(header ->
                        line(header) + "|---".repeat(header.size()) + "|\n" + String.join("", tables.get(header)))
                .collect(Collectors.joining("\n"));
    }

    private void summarise(String input, List<Timed> calls) {
        Timed worst = Collections.max(calls, Comparator.comparingDouble(Timed::shareOfAllowance));
        Timed slowest = Collections.max(calls, Comparator.comparingDouble(Timed::largeMillis));
        String misses = calls.stream()
                .filter(timed -> timed.shareOfAllowance() > 1)
                .map(timed ->
                        "%s (%s, %s)".formatted(timed.call(), times(timed.growth()), amount(timed.largeMillis(), "ms")))
                .collect(Collectors.joining("; "));
        add(
                SUMMARY,
                input,
                Integer.toString(calls.size()),
                "%s of %s: %s".formatted(times(worst.growth()), worst.allowed(), worst.call()),
                amount(slowest.largeMillis() / 1e3, "s") + ": " + slowest.call(),
                misses.isEmpty() ? "none" : misses);
    }

    private void add(List<String> header, String... cells) {
        String line = line(List.of(cells));
        tables.computeIfAbsent(header, unused -> new ArrayList<>()).add(line);
        System.err.print(line);
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String amount(double value, String unit) {
        return String.format(
                Locale.ROOT, value >= 100 ? "%,.0f%s%s" : "%.1f%s%s", value, unit.startsWith("/") ? "" : " ", unit);
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2f×", ratio);
    }
}

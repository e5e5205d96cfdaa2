package dev.tidemark.bench.measure;

import java.util.ArrayList;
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
    private static final List<String> FAILURES = List.of("Failed", "Why");

    private final Map<List<String>, List<String>> tables = new LinkedHashMap<>();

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

    public void growth(String input, String call, double smallMillis, double largeMillis, Target allowed) {
        double ratio = largeMillis / smallMillis;
        add(
                GROWTH,
                input,
                call,
                amount(smallMillis, "ms"),
                amount(largeMillis, "ms"),
                times(ratio),
                allowed.toString(),
                allowed.verdict(ratio));
    }

    public void failed(String work, Exception failure) {
        add(FAILURES, work, failure.toString().replaceAll("[\\s|]+", " "));
    }

    public boolean hasFailures() {
        return tables.containsKey(FAILURES);
    }

    public String markdown() {
        return List.of(TARGETS, FIGURES, GROWTH, FAILURES).stream()
                .filter(tables::containsKey)
                .map(header ->
                        line(header) + "|---".repeat(header.size()) + "|\n" + String.join("", tables.get(header)))
                .collect(Collectors.joining("\n"));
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

package dev.tidemark.bench.measure;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One reading of the nanoseconds that Linux has run each thread of some processes. */
public record CpuClock(Map<File, Long> nanosByThread) {
    public static CpuClock read(List<Long> processes) {
        Map<File, Long> nanos = new HashMap<>();
        for (long process : processes) {
            for (File thread :
                    Objects.requireNonNullElse(new File("/proc/" + process + "/task").listFiles(), new File[0])) {
                try {
                    String statistics = Files.readString(thread.toPath().resolve("schedstat"));
                    nanos.put(thread, Long.parseLong(statistics.substring(0, statistics.indexOf(' '))));
                } catch (IOException ended) {
                    // The thread ended after it was listed.
                }
            }
        }
        Check.that(!nanos.isEmpty(), "There are no scheduler statistics for processes " + processes + ".");
        return new CpuClock(nanos);
    }

    /** Leaves out a JVM's compiler threads, whose work depends on its age more than on what is measured. */
    public CpuClock withoutCompiler() {
        Map<File, Long> others = new HashMap<>(nanosByThread);
        others.keySet().removeIf(CpuClock::compiles);
        return new CpuClock(others);
    }

    private static boolean compiles(File thread) {
        try {
            return Files.readString(thread.toPath().resolve("comm")).contains("CompilerThre");
        } catch (IOException ended) {
            return false;
        }
    }

    public double microsSince(CpuClock earlier) {
        return nanosByThread.entrySet().stream()
                        .mapToLong(
                                thread -> thread.getValue() - earlier.nanosByThread.getOrDefault(thread.getKey(), 0L))
                        .sum()
                / 1e3;
    }
}

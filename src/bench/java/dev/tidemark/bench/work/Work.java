package dev.tidemark.bench.work;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The rows that can be asked for by name, in the order of a full run. */
public enum Work {
    WRITER,
    BACKLOG;

    public static List<Work> defaults() {
        return Arrays.stream(values()).filter(work -> !work.name().startsWith("WIDE")).toList();
    }

    public void run(Bench bench) throws Exception {
        switch (this) {
            case WRITER -> WriterCost.run(bench);
            case BACKLOG -> Backlog.run(bench);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package dev.tidemark.bench.work;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The rows that can be asked for by name, in the order of a full run. */
public enum Work {
    IDLE,
    WRITER,
    PGBENCH,
    BACKLOG,
    READING,
    POLLS,
    LATENCY,
    FANOUT,
    NET,
    PUSH,
    BYTES;

    public static List<Work> defaults() {
        return Arrays.stream(values())
                .filter(work -> !work.name().startsWith("WIDE"))
                .toList();
    }

    public void run(Bench bench) throws Exception {
        switch (this) {
            case IDLE -> Idle.run(bench);
            case WRITER -> WriterCost.run(bench);
            case PGBENCH -> Pgbench.run(bench);
            case BACKLOG -> Backlog.run(bench);
            case READING -> Reading.run(bench);
            case POLLS -> EmptyPolls.run(bench);
            case LATENCY -> LiveLatency.run(bench);
            case FANOUT -> FanOut.run(bench);
            case NET -> NetChanges.run(bench);
            case PUSH -> Push.run(bench);
            case BYTES -> LogBytes.run(bench);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

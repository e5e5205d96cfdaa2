package dev.tidemark.bench;

import dev.tidemark.bench.devices.BulkUpdate;
import dev.tidemark.bench.devices.FirstSync;
import dev.tidemark.bench.devices.Leaving;
import dev.tidemark.bench.devices.MixedLoad;
import dev.tidemark.bench.devices.NestedRule;
import dev.tidemark.bench.devices.Reconnecting;
import dev.tidemark.bench.devices.Returning;
import dev.tidemark.bench.rig.DebeziumRecording;
import dev.tidemark.bench.wide.Growth;
import dev.tidemark.bench.wide.Input;
import dev.tidemark.bench.work.Archived;
import dev.tidemark.bench.work.Backlog;
import dev.tidemark.bench.work.ConsoleViews;
import dev.tidemark.bench.work.EmptyPolls;
import dev.tidemark.bench.work.FanOut;
import dev.tidemark.bench.work.Harm;
import dev.tidemark.bench.work.Idle;
import dev.tidemark.bench.work.KafkaBacklog;
import dev.tidemark.bench.work.LiveLatency;
import dev.tidemark.bench.work.LogBytes;
import dev.tidemark.bench.work.MovingWindow;
import dev.tidemark.bench.work.NetChanges;
import dev.tidemark.bench.work.NewColumn;
import dev.tidemark.bench.work.PastState;
import dev.tidemark.bench.work.Pgbench;
import dev.tidemark.bench.work.Push;
import dev.tidemark.bench.work.Reading;
import dev.tidemark.bench.work.RelatedSearch;
import dev.tidemark.bench.work.SealerStrain;
import dev.tidemark.bench.work.Searching;
import dev.tidemark.bench.work.WalBytes;
import dev.tidemark.bench.work.WebhookBacklog;
import dev.tidemark.bench.work.WriterCost;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A part of the benchmark, which can be asked for by its own name or by its group's. */
record Row(String group, String name, Work work) {
    interface Work {
        void run(Bench bench) throws Exception;
    }

    static final String PEERS = "peers";

    private static final String DEVICES = "devices";

    private static final List<Row> ALL = Stream.concat(
                    Stream.of(
                            new Row(PEERS, "idle", Idle::run),
                            new Row(PEERS, "writer", WriterCost::run),
                            new Row(PEERS, "pgbench", Pgbench::run),
                            new Row(PEERS, "backlog", Backlog::run),
                            new Row(PEERS, "reading", Reading::run),
                            new Row(PEERS, "kafka", KafkaBacklog::run),
                            new Row(PEERS, "webhook", WebhookBacklog::run),
                            new Row(PEERS, "envelopes", bench -> DebeziumRecording.run(bench.rig())),
                            new Row(PEERS, "polls", EmptyPolls::run),
                            new Row(PEERS, "latency", LiveLatency::run),
                            new Row(PEERS, "fanout", FanOut::run),
                            new Row(PEERS, "window", MovingWindow::run),
                            new Row(PEERS, "column", NewColumn::run),
                            new Row(PEERS, "net", NetChanges::run),
                            new Row(PEERS, "past", PastState::run),
                            new Row(PEERS, "search", Searching::run),
                            new Row(PEERS, "related", RelatedSearch::run),
                            new Row(PEERS, "console", ConsoleViews::run),
                            new Row(PEERS, "push", Push::run),
                            new Row(PEERS, "bytes", LogBytes::run),
                            new Row(PEERS, "wal", WalBytes::run),
                            new Row(PEERS, "harm", Harm::run),
                            new Row(PEERS, "strain", SealerStrain::run),
                            new Row(PEERS, "archive-bytes", Archived::bytes),
                            new Row(PEERS, "archive-moving", Archived::moving),
                            new Row(PEERS, "archive-export", Archived::export),
                            new Row(PEERS, "archive-row", Archived::rowHistory),
                            new Row(DEVICES, "returning", Returning::run),
                            new Row(DEVICES, "nested", NestedRule::run),
                            new Row(DEVICES, "bulk", BulkUpdate::run),
                            new Row(DEVICES, "leaving", Leaving::run),
                            new Row(DEVICES, "reconnect", Reconnecting::run),
                            new Row(DEVICES, "first", FirstSync::run),
                            new Row("mixed", "mixed", MixedLoad::run)),
                    Arrays.stream(Input.values())
                            .map(input -> new Row("wide", "wide-" + input, bench -> Growth.run(bench, input))))
            .toList();

    static List<Row> named(String wanted) {
        return ALL.stream()
                .filter(row -> row.name.equalsIgnoreCase(wanted) || row.group.equalsIgnoreCase(wanted))
                .toList();
    }

    /** What may be asked for, in the form that picocli takes. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return ALL.stream()
                    .flatMap(row -> Stream.of(row.group, row.name))
                    .distinct()
                    .iterator();
        }
    }
}

package dev.tidemark.bench;

import dev.tidemark.bench.measure.Report;
import dev.tidemark.bench.rig.Rig;
import dev.tidemark.bench.work.Bench;
import dev.tidemark.bench.work.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "src/bench/run",
        description = "Measures Tidemark beside its peers and prints Markdown. Exits with 1 if a row fails its checks.",
        showDefaultValues = true,
        mixinStandardHelpOptions = true)
public final class Main implements Callable<Integer> {
    @Parameters(
            paramLabel = "ROW",
            description = "Any of ${COMPLETION-CANDIDATES}. Without one: all but the wide rows.")
    private List<Work> chosen = new ArrayList<>();

    @Option(names = "--scale", description = "Multiplies row counts, client counts and durations.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed runs per figure, after the warm-up.")
    private int runs = 3;

    @Option(names = "--jvm", description = "An option for the service's JVM, such as a flight recording.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--postgres", description = "A setting for PostgreSQL, as name=value.")
    private List<String> postgresSettings = new ArrayList<>();

    @Option(names = "--keep", description = "Keeps the scratch directory, with the logs and the stopped cluster.")
    private boolean keep;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        var report = new Report();
        var rig = new Rig(jvmOptions, postgresSettings, keep);
        Runtime.getRuntime().addShutdownHook(new Thread(rig::close));
        var bench = new Bench(rig, report, scale, runs);
        for (Work work : chosen.isEmpty() ? Work.defaults() : chosen) {
            long start = System.nanoTime();
            try {
                work.run(bench);
            } catch (Exception failure) {
                report.failed(work.toString(), failure);
                System.err.println(rig.endOfLogs());
            }
            System.err.printf("%s took %.0f s%n", work, (System.nanoTime() - start) / 1e9);
        }
        System.out.printf("Scale %s, median of %d runs. %s%n%n%s", scale, runs, rig.describe(), report.markdown());
        return report.hasFailures() ? 1 : 0;
    }
}

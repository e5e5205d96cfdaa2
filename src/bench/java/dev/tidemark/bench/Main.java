package dev.tidemark.bench;

import dev.tidemark.bench.measure.Report;
import dev.tidemark.bench.rig.Rig;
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
            defaultValue = Row.PEERS,
            completionCandidates = Row.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<String> chosen = new ArrayList<>();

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
        System.exit(new CommandLine(new Main()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        for (String name : chosen) {
            if (Row.named(name).isEmpty()) {
                System.err.println("There is no row '" + name + "'. Use " + String.join(", ", new Row.Names()) + ".");
                return CommandLine.ExitCode.USAGE;
            }
        }
        var report = new Report();
        var rig = new Rig(jvmOptions, postgresSettings, keep);
        Runtime.getRuntime().addShutdownHook(new Thread(rig::close));
        var bench = new Bench(rig, report, scale, runs);
        for (Row row : chosen.stream()
                .flatMap(name -> Row.named(name).stream())
                .distinct()
                .toList()) {
            long start = System.nanoTime();
            try {
                row.work().run(bench);
            } catch (Exception failure) {
                report.failed(row.name(), failure);
                System.err.println(rig.endOfLogs());
            }
            System.err.printf("%s took %.0f s%n", row.name(), (System.nanoTime() - start) / 1e9);
        }
        System.out.printf("Scale %s, median of %d runs. %s%n%n%s", scale, runs, rig.describe(), report.markdown());
        return report.hasFailures() ? 1 : 0;
    }
}

package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tidemark.db.TableName;
import dev.tidemark.testing.LoopbackProxy;
import dev.tidemark.testing.ServiceProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the shell and SQL blocks of the README and the manual, page by page, against the packaged demo. */
class ManualExamplesIT {
    private static final Path SUPPORT = Path.of("src/test/resources/examples").toAbsolutePath();
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sh|sql)\n(.*?)^```$");

    /** Blocks that build, install, deploy or uninstall, and templates with something to fill in. */
    private static final Pattern NOT_RUN = Pattern.compile(
            "\\b(mvnw|java|git|npm|npx|docker|kubectl|pg_dump|pg_restore|openapi-generator\\S*) |src/bench/|\\.ci/|drop schema tidemark|…");

    @TempDir
    static Path home;

    private static ServiceProcess service;
    private static final Map<String, String> environment = new HashMap<>();

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        assumeTrue(LoopbackProxy.isInstalled("curl")
                && LoopbackProxy.isInstalled("psql")
                && LoopbackProxy.isInstalled("jq"));
        service = ServiceProcess.launch(Map.of(
                        "TIDEMARK_DATA_DIR",
                        home.resolve(".tidemark").toString(),
                        "TIDEMARK_DEMO",
                        "true",
                        "TIDEMARK_ARCHIVE_URL",
                        home.resolve("archive").toString()))
                .awaitListening();
        var api = service.api().as(service.printed("Admin key"));
        environment.put("SERVICE", api.base().getAuthority());
        environment.put("TIDEMARK_ADMIN_KEY", service.printed("Admin key"));
        environment.put("TIDEMARK_DATABASE_URL", service.printed("Database"));

        run("sql < '" + SUPPORT.resolve("fixture.sql") + "'");
        api.track(TableName.parse("customers"));
        environment.put(
                "TOKEN", api.track(TableName.parse("orders")).readerFromNow().token());
        run("sql < '" + SUPPORT.resolve("history.sql") + "'");
    }

    @AfterAll
    static void stop() {
        if (service != null) {
            service.stop();
        }
    }

    @TestFactory
    List<DynamicTest> everyExampleSucceeds() throws IOException {
        var tests = new ArrayList<DynamicTest>();
        try (var root = Files.list(Path.of(""));
                var manual = Files.list(Path.of("docs"))) {
            for (var page : Stream.concat(root, manual)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                var script = scriptOf(Files.readString(page));
                if (!script.isEmpty()) {
                    tests.add(dynamicTest(
                            page.toString(), () -> run("# " + page + "\n" + script + cleanUpAfter(script))));
                }
            }
        }
        assertThat(tests).hasSizeGreaterThan(5);
        return tests;
    }

    private static String scriptOf(String page) {
        return BLOCK.matcher(page)
                .results()
                .filter(block -> !NOT_RUN.matcher(block.group(2)).find())
                .map(block -> block.group(1).equals("sh") ? block.group(2) : "sql <<'SQL'\n" + block.group(2) + "SQL\n")
                .collect(Collectors.joining());
    }

    /** Several pages create a table of the same name. */
    private static String cleanUpAfter(String script) {
        return Pattern.compile("create table ([\\w.]+)")
                .matcher(script)
                .results()
                .map(table -> "sql -c 'drop table " + table.group(1) + " cascade'\n")
                .collect(Collectors.joining());
    }

    private static void run(String script) throws IOException, InterruptedException {
        var output = home.resolve("output.txt");
        var builder = new ProcessBuilder("bash", "-c", Files.readString(SUPPORT.resolve("shell.sh")) + script)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        var shell = builder.start();
        boolean succeeded = shell.waitFor(2, TimeUnit.MINUTES) && shell.exitValue() == 0;
        shell.destroy();

        assertThat(succeeded)
                .withFailMessage("%s%nprinted:%n%s", script, Files.readString(output))
                .isTrue();
    }
}

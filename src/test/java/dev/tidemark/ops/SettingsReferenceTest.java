package dev.tidemark.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Generates the table of settings from the {@code @ConfigMapping} interfaces and holds the manual to it. */
class SettingsReferenceTest {
    private static final Path MANUAL = Path.of("docs/configuration.md");
    private static final Path GENERATED = Path.of("target/configuration.md");
    private static final Pattern TABLE = Pattern.compile("(?s)(?<=<!-- settings -->\n).*(?=<!-- /settings -->)");
    private static final Pattern MAPPING = Pattern.compile("@ConfigMapping\\(prefix = \"([^\"]+)\"\\)[^{]*\\{");
    private static final Pattern SETTING = Pattern.compile(
            "(?s)(?:/\\*\\*(?<doc>(?:(?!\\*/).)*)\\*/)?\\s*(?<annotations>(?:@\\w+(?:\\([^)]*\\))?\\s*)*)[\\w<>.]+ (?<name>\\w+)\\(\\);");
    private static final Pattern DEFAULT = Pattern.compile("@WithDefault\\(\"(.*)\"\\)");

    @Test
    void theManualListsEverySetting() throws IOException {
        var rows = new TreeMap<String, String>();
        try (var files = Files.walk(Path.of("src/main/java"))) {
            for (var file : files.filter(Files::isRegularFile).toList()) {
                addSettings(Files.readString(file), rows);
            }
        }
        assertThat(rows).containsKey("TIDEMARK_DATABASE_URL");
        var table = "| Variable | Default | Meaning |\n|---|---|---|\n" + String.join("", rows.values());
        var manual = Files.readString(MANUAL);
        Files.writeString(GENERATED, TABLE.matcher(manual).replaceFirst(Matcher.quoteReplacement(table)));

        assertThat(manual)
                .withFailMessage("Out of date. Run: cp %s %s", GENERATED, MANUAL)
                .contains(table + "<!--");
    }

    private static void addSettings(String source, Map<String, String> rows) {
        var mapping = MAPPING.matcher(source);
        if (!mapping.find()) {
            return;
        }
        var setting = SETTING.matcher(source.substring(mapping.end()));
        while (setting.find()) {
            var variable = (mapping.group(1) + "." + setting.group("name"))
                    .replaceAll("[.-]|(?=[A-Z])", "_")
                    .toUpperCase(Locale.ROOT);
            assertThat(setting.group("doc")).as("Javadoc of %s", variable).isNotBlank();
            var meaning = setting.group("doc")
                    .replaceAll("\\s*\n\\s*\\*?\\s*", " ")
                    .replaceAll("\\{@code ([^}]*)}", "`$1`")
                    .strip();
            var preset = DEFAULT.matcher(setting.group("annotations"));
            rows.put(
                    variable,
                    "| `%s` | %s | %s |\n"
                            .formatted(variable, preset.find() ? "`" + preset.group(1) + "`" : "", meaning));
        }
    }
}

package dev.tidemark;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.tidemark.log.Entry;
import dev.tidemark.log.store.LogSql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the code map: a package imports only from the levels before its own. */
class LayoutTest {
    private static final List<List<String>> LEVELS = List.of(
            List.of("problem"),
            List.of("db"),
            List.of("value", "auth"),
            List.of("catalog"),
            List.of("log"),
            List.of("capture"),
            List.of("retention", "keys"),
            List.of("tracking", "tail"),
            List.of("rules", "rows", "delivery"),
            List.of("feed"),
            List.of("sync", "push", "audit"),
            List.of("subscription"),
            List.of("compat", "config", "ops"));

    private static final int MAX_FILES = 25;
    private static final JavaClasses PRODUCT = new ClassFileImporter().importPath("target/classes");

    @Test
    void everyClassIsInAKnownPackage() {
        classes().should().resideInAnyPackage(packagesFrom(0, "")).check(PRODUCT);
    }

    @Test
    void aPackageImportsOnlyFromEarlierLevels() {
        for (int level = 0; level < LEVELS.size(); level++) {
            for (var name : LEVELS.get(level)) {
                noClasses()
                        .that()
                        .resideInAPackage(pattern(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packagesFrom(level, name))
                        .allowEmptyShould(true)
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void namesSayWhatAClassIsFor() {
        noClasses().should().haveNameMatching(".*(Impl|Dto|Util|Utils)").check(PRODUCT);
    }

    @Test
    void noClassNameStandsTwice() {
        var topLevel = PRODUCT.stream().filter(JavaClass::isTopLevelClass);
        assertThat(topLevel.map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
    }

    @Test
    void aFolderFitsOnAScreen() {
        var sizes = PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(sizes)
                .allSatisfy((folder, files) -> assertThat(files).as(folder).isLessThanOrEqualTo(MAX_FILES));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"log", "capture", "feed", "delivery", "audit", "value", "sync", "rules", "push", "subscription"})
    void foldersWithinAPackageFormNoCycle(String name) {
        slices().matching("dev.tidemark." + name + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void onlyTheLogKnowsHowEntriesAreStored() {
        noClasses()
                .that()
                .resideOutsideOfPackage(pattern("log"))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(LogSql.class)
                .orShould()
                .callMethodWhere(target(owner(equivalentTo(Entry.class)))
                        .and(target(nameMatching("storedBefore|sharedHead|sharedTail"))))
                .check(PRODUCT);
    }

    /** ArchUnit does not see strings, so this reads the class files. A class's own name is spelled with slashes there. */
    @Test
    void onlyTheLogHasSqlOnItsTables() throws IOException {
        var logTable = Pattern.compile("tidemark\\.(log|tally\\w*|chain_\\w+)(?![\\w.])");
        var holders = new ArrayList<String>();
        for (var type : PRODUCT) {
            var file = Path.of(type.getSource().orElseThrow().getUri());
            if (logTable.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .find()) {
                holders.add(type.getName());
            }
        }
        assertThat(holders).isNotEmpty().allMatch(name -> name.startsWith("dev.tidemark.log."));
    }

    @Test
    void readingTheLogNeedsNoHttp() {
        noClasses()
                .that()
                .resideInAnyPackage(pattern("log"), pattern("tail"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta.ws..", "io.vertx..", "org.jboss.resteasy..")
                .check(PRODUCT);
    }

    private static String[] packagesFrom(int level, String except) {
        return LEVELS.stream()
                .skip(level)
                .flatMap(List::stream)
                .filter(name -> !name.equals(except))
                .map(LayoutTest::pattern)
                .toArray(String[]::new);
    }

    private static String pattern(String name) {
        return "dev.tidemark." + name + "..";
    }
}

package dev.tidemark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the code map: a package imports only from the levels before its own. */
class LayoutTest {
    private static final List<List<String>> LEVELS = List.of(
            List.of("problem"),
            List.of("db"),
            List.of("value", "auth"),
            List.of("catalog"),
            List.of("log"),
            List.of("capture"),
            List.of("tracking", "tail"),
            List.of("rules", "rows", "delivery"),
            List.of("feed", "retention"),
            List.of("sync", "push", "audit"),
            List.of("compat", "ops"));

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

package dev.pannier;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.pannier");

    private static String[] packages(String names) {
        return Arrays.stream(names.split(" "))
                .map(name -> "dev.pannier." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void theEngineKnowsNothingOfCamel() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("rows run state format files table topic transform"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel..", "dev.pannier.camel..", "dev.pannier.cli..")
                .check(SOURCE);
    }

    @Test
    void rowsAndRunDependOnNothingElse() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("rows run"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("state format files table topic transform compat monitor"))
                .check(SOURCE);
    }

    @Test
    void filesTablesAndTopicsDoNotKnowOneAnother() {
        slices().matching("dev.pannier.(files|table|topic)..")
                .should()
                .notDependOnEachOther()
                .check(SOURCE);
    }

    @Test
    void thePackagesFormNoCycle() {
        slices().matching("dev.pannier.(*)..").should().beFreeOfCycles().check(SOURCE);
    }
}

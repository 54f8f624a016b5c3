package io.lakeviews.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The boundaries between modules. */
class ArchitectureIT {
    private static final JavaClasses CODE = new ClassFileImporter()
            .importPaths(Stream.of(
                            "contracts",
                            "lake",
                            "service-support",
                            "change-detector-service",
                            "catalog-service",
                            "refresh-worker/engine",
                            "refresh-worker/service",
                            "quality-reporter",
                            "cli",
                            "deploy")
                    .map(module -> Checkout.ROOT.resolve(module).resolve("target/classes"))
                    .toList());
    private static final String[] SPARK = {"org.apache.spark..", "io.delta.tables..", "scala.."};
    private static final String[] SERVER = {"io.quarkus..", "jakarta..", "org.apache.kafka..", "io.smallrye.."};

    @Test
    void servicesNeverImportEachOther() {
        List<String> parts = Stream.of("detector", "catalog", "worker", "reporter", "engine", "cli")
                .map(part -> "io.lakeviews." + part + "..")
                .toList();
        parts.forEach(part -> noClasses()
                .that()
                .resideInAPackage(part)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        parts.stream().filter(other -> !other.equals(part)).toArray(String[]::new))
                .check(CODE));
    }

    @Test
    void onlyTheEngineKnowsSpark() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.lakeviews.engine..", "io.lakeviews.deploy..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(SPARK)
                .check(CODE);
    }

    @Test
    void decisionsArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.lakeviews.contracts..",
                        "io.lakeviews.lake..",
                        "io.lakeviews.engine..",
                        "io.lakeviews.catalog.scheduling..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(SERVER)
                .check(CODE);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("io.lakeviews.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void beansTakeTheirPartsThroughConstructors() {
        noFields().should().beAnnotatedWith("jakarta.inject.Inject").check(CODE);
    }
}

package org.bitsieve.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the map in CONTRIBUTING.md for the modules of the command line. */
class PackagesTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.bitsieve.cli", "org.bitsieve.server", "org.bitsieve.input");

  @ParameterizedTest
  @CsvSource({
    "server, config cache resp script keyspace journal context command session",
    "cli, console options rows keys filters sets",
    "input, batch stream lines table sheet"
  })
  void aPackageUsesOnlyThoseBeforeIt(String module, String order) {
    String root = "org.bitsieve." + module;
    List<String> packages =
        Stream.concat(
                Stream.of(order.split(" ", -1)).map(name -> root + "." + name), Stream.of(root))
            .toList();

    assertThat(CLASSES.getPackage(root).getSubpackagesInTree())
        .extracting(JavaPackage::getName)
        .isSubsetOf(packages);
    for (int i = 1; i < packages.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(packages.get(i - 1))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages.subList(i, packages.size()).toArray(String[]::new))
          .check(CLASSES);
    }
  }
}

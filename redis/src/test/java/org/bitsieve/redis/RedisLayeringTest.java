package org.bitsieve.redis;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds this module's line of the map in CONTRIBUTING.md. */
class RedisLayeringTest {
  private static final String ROOT = "org.bitsieve.redis";
  private static final List<String> ORDER =
      Stream.of(".client", ".trust", ".filter", ".guard", "").map(name -> ROOT + name).toList();
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    assertThat(CLASSES.getPackage(ROOT).getSubpackagesInTree())
        .extracting(JavaPackage::getName)
        .isSubsetOf(ORDER);
    for (int i = 1; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i - 1))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(i, ORDER.size()).toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void noPackageHasOverTwentyFiles() {
    for (String name : ORDER) {
      assertThat(CLASSES.getPackage(name).getClasses())
          .filteredOn(JavaClass::isTopLevelClass)
          .hasSizeBetween(1, 20);
    }
  }

  @Test
  void onlyTheRootIsExported() {
    ModuleDescriptor module =
        ModuleFinder.of(Path.of("target/classes")).find(ROOT).orElseThrow().descriptor();

    assertThat(module.exports()).extracting(ModuleDescriptor.Exports::source).containsExactly(ROOT);
  }
}

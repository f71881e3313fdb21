package org.bitsieve;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** Holds the map in CONTRIBUTING.md: each line depends only on lines above it. */
class LayeringTest {
  private static final List<String> PACKAGES =
      List.of(
          "internal.base",
          "key",
          "internal.keys",
          "store",
          "internal.disk",
          "internal.container",
          "filter",
          "internal.serial",
          "internal.filter",
          "internal.bloom",
          "internal.growing internal.segments",
          "bloom cuckoo fuse bitmap",
          "composite",
          "exact",
          "internal.scan internal.rebuild spi",
          "internal.changelog",
          "guard",
          "root");
  private static final List<String> MODULES =
      List.of(
          "core",
          "input formats mysql",
          "parquet redis",
          "crawl spark",
          "micrometer server",
          "spring cli");

  private static int line(List<String> lines, String name) {
    return IntStream.range(0, lines.size())
        .filter(i -> List.of(lines.get(i).split(" ")).contains(name))
        .findFirst()
        .orElseThrow(() -> new AssertionError(name + " is not on the map"));
  }

  private static String part(JavaClass type) {
    String[] names = type.getPackageName().split("\\.", -1);
    return names.length == 2
        ? "root"
        : names[2].equals("internal") ? "internal." + names[3] : names[2];
  }

  @Test
  void aPackageUsesOnlyThoseAboveIt() {
    JavaClasses core =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.bitsieve");
    List<Dependency> uses =
        core.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith("org.bitsieve"))
            .filter(use -> !part(use.getOriginClass()).equals(part(use.getTargetClass())))
            .toList();
    assertThat(uses)
        .isNotEmpty()
        .filteredOn(
            use ->
                line(PACKAGES, part(use.getTargetClass()))
                    >= line(PACKAGES, part(use.getOriginClass())))
        .isEmpty();
    slices().matching("org.bitsieve.(**)").should().beFreeOfCycles().check(core);
  }

  @Test
  void aModuleUsesOnlyThoseAboveIt() throws Exception {
    for (String module : String.join(" ", MODULES).split(" ", -1)) {
      assertThat(dependencies(module))
          .as(module)
          .filteredOn(name -> name.startsWith("bitsieve-"))
          .allMatch(name -> line(MODULES, name.replace("bitsieve-", "")) < line(MODULES, module));
    }
    assertThat(dependencies("core")).containsExactly("hash4j", "RoaringBitmap");
    assertThat(dependencies(".")).containsExactly("jspecify");
  }

  private static List<String> dependencies(String module) throws Exception {
    Path pom = Path.of(System.getProperty("bitsieve.root"), module, "pom.xml");
    NodeList names =
        (NodeList)
            XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                    "/project/dependencies/dependency[not(scope = 'test')]/artifactId",
                    DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile()),
                    XPathConstants.NODESET);
    return IntStream.range(0, names.getLength())
        .mapToObj(i -> names.item(i).getTextContent())
        .toList();
  }
}

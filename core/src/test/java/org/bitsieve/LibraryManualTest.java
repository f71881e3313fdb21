package org.bitsieve;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the samples of docs/library.md, and checks each "// true" and "// false". */
class LibraryManualTest {
  private static final String PACKAGES =
      "java.nio.file java.time java.util java.util.stream org.bitsieve org.bitsieve.bitmap"
          + " org.bitsieve.bloom org.bitsieve.composite org.bitsieve.cuckoo org.bitsieve.exact"
          + " org.bitsieve.filter org.bitsieve.fuse org.bitsieve.key org.bitsieve.store";

  @Test
  void everySampleDoesWhatItSays(@TempDir Path dir) throws Exception {
    String manual =
        Files.readString(Path.of(System.getProperty("bitsieve.root"), "docs/library.md"));
    String samples =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(manual)
            .results()
            .map(block -> "{" + block.group(1) + "}")
            // The Spark module, which has Kryo, tests that one.
            .filter(sample -> !sample.contains("kryo"))
            .collect(joining("\n"))
            .replaceAll("(?m)^(.*); +// (true|false).*", "assert $1 == $2;");
    Path source =
        Files.writeString(
            dir.resolve("Samples.java"),
            PACKAGES.replaceAll("\\S+", "import $0.*;")
                + "class Samples { public static void main(String[] args) throws Exception {"
                + "Path path = Path.of(args[0]);"
                + samples
                + "}}");
    ProcessBuilder run = Fixtures.java(List.of("-ea"), getClass(), dir.resolve("f"));
    run.command().set(run.command().indexOf(getClass().getName()), source.toString());

    assertThat(run.start().getInputStream()).hasContent("a\nb\n");
    assertThat(manual).contains(Stream.of(Kind.values()).map(kind -> "\n`" + kind + "` ").toList());
  }
}

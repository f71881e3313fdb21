package org.bitsieve.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs the launcher in a fresh copy of the checkout, as a newcomer does. */
class LauncherTest extends CommandTest {
  @Test
  void buildsOnFirstUseAndAgainWhenTheSourceChanges() throws Exception {
    Path checkout = dir.resolve("a folder");
    copySource(Path.of(System.getProperty("bitsieve.root")), checkout);
    Files.createSymbolicLink(dir.resolve("link"), Path.of("a folder", "bitsieve"));

    Result first = shell("printf 'caf\\303\\251' | LC_ALL=C ./link build -o f.sieve");
    first.ok();
    assertThat(first.err()).contains("building", "1 key");
    assertThat(shell("LC_ALL=C ./link query f.sieve -k caf$(printf '\\303\\251')"))
        .isEqualTo(new Result(0, "café\n", ""));

    assertThat(shell("echo other | ./link query f.sieve").status()).isEqualTo(1);
    assertThat(shell("JAVA_OPTS=-XX:NoSuchFlag ./link query f.sieve -k a").status()).isEqualTo(2);

    assertThat(shell("./link query f.sieve -k other <&-").status()).isEqualTo(1);
    assertThat(shell("LC_ALL=xx_XX.UTF-8 ./link query f.sieve -k caf$(printf '\\303\\251')").ok())
        .isEqualTo("café\n");

    // Stands for a JDK whose java has another time than the one that made the archive.
    String isCurrent = "a=$(echo a*/target/program/*.jsa); [ \"$a\" -nt old ]";
    shell("touch -t 200101010000 old a*/target/program/*.jsa && ./link --version && " + isCurrent)
        .ok();

    Path main = checkout.resolve("cli/src/main/java/org/bitsieve/cli/Main.java");
    Files.writeString(main, Files.readString(main).replace("\"bitsieve \" +", "\"changed \" +"));
    assertThat(shell("./link --version").ok()).matches("changed \\d+\\.\\d+\\.\\d+\n");
  }

  private static void copySource(Path from, Path to) throws IOException {
    Files.walkFileTree(
        from,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            if (Set.of("target", ".git").contains(folder.getFileName().toString())) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            Files.createDirectories(to.resolve(from.relativize(folder)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Files.copy(file, to.resolve(from.relativize(file)), COPY_ATTRIBUTES);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}

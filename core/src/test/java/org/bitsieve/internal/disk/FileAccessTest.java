package org.bitsieve.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.Fixtures;
import org.bitsieve.bloom.BloomFilter;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class FileAccessTest {
  @TempDir Path dir;

  static final class Saver {
    public static void main(String[] args) throws IOException {
      BloomFilter.create(10, 0.01).save(Path.of(args[0]));
    }
  }

  private String shell(String script) throws Exception {
    Process process = new ProcessBuilder("sh", "-ec", script).directory(dir.toFile()).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assumeTrue(process.waitFor() == 0, "this needs setfacl, or root, for: " + script);
    return printed;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "touch f; chmod 600 f; setfacl -m u:12345:rw f",
        "touch f; chmod 644 f; setfacl -m u:12345:- f",
        "touch f; chmod 640 f; setfacl -d -m u:12345:rw .",
        "touch f; chmod 600 f; setfacl -d -m u:12345:rw ."
      })
  void keepsTheAccessControlList(String setUp) throws Exception {
    String before = shell(setUp + "; getfacl f");

    BloomFilter.create(10, 0.01).save(dir.resolve("f"));

    assertThat(shell("getfacl f")).isEqualTo(before);
    assertThat(Bitsieve.load(dir.resolve("f")).health().capacity()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({"640, 600", "664, 644", "604, 600"})
  void givesAnotherGroupNoMoreThanAnyoneHad(String before, String after) throws Exception {
    shell("touch f; chown 0:12345 f; chmod %s f; setpriv -V".formatted(before));
    ProcessBuilder saver = Fixtures.java(List.of(), Saver.class, dir.resolve("f"));
    saver.command().addAll(0, List.of("setpriv", "--bounding-set=-chown"));

    Fixtures.passes(saver);

    assertThat(shell("stat -c '%g %a' f")).isEqualToIgnoringNewLines("0 " + after);
  }
}

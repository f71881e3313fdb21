package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.input.Reading.assertRefused;
import static org.bitsieve.input.Reading.lines;
import static org.bitsieve.input.Reading.source;
import static org.bitsieve.input.Reading.trickle;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.zst", "a.bz2", "A.XZ"})
  void readsConcatenatedStreamsWhateverTheirName(String name) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.write(compress("", name));
    all.write(compress("\ufeffa\nb", name));
    all.write(compress("c\n" + "d\n".repeat(200_000), name));

    assertThat(all.size()).isLessThan(10_000);
    assertThat(Reading.of(lines(), trickle(all.toByteArray(), 3)).keys)
        .startsWith("a", "bc", "d")
        .hasSize(200_002);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.gz", "a.zst", "a.bz2", "a.xz"})
  void refusesAnArchiveCutAtAnyLength(String name) throws IOException {
    byte[] one = compress("alpha\nbeta\n", name);
    byte[] two = Arrays.copyOf(one, 2 * one.length);
    System.arraycopy(one, 0, two, one.length, one.length);
    for (int length = 0; length < two.length; length++) {
      if (length != one.length) {
        assertRefused(lines().raw(true), source(name, Arrays.copyOf(two, length)), "cut off");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"BZh", "BZh91", "BZh91AY is text", "x^2", "PK", "PAR1", "]"})
  void readsTextThatStartsLikeASignature(String line) throws IOException {
    assertThat(Reading.of(lines(), line).keys).containsExactly(line);
  }

  @Test
  void namesAWorkbookThatLacksItsParts() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry("xl/workbook.xml"));
    }

    assertRefused(lines().raw(true), bytes.toByteArray(), "workbook is cut off or damaged");
  }

  @Test
  void leavesOtherOutputAsItIs() throws IOException {
    OutputStream out = new ByteArrayOutputStream();

    assertThat(Compression.compress(out, "keys.gz.txt")).isSameAs(out);
  }

  private static byte[] compress(String text, String name) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = Compression.compress(bytes, name)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}

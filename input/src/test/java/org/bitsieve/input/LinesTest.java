package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.input.Reading.assertRefused;
import static org.bitsieve.input.Reading.columns;
import static org.bitsieve.input.Reading.lines;
import static org.bitsieve.input.Reading.source;
import static org.bitsieve.input.Reading.trickle;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.input.lines.BlockReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
  @Test
  void takesLinesWithoutTheirEnds() throws IOException {
    assertThat(Reading.of(lines(), "a\r\n\r\n b \n\nc\0d\ne\rf\nlast").keys)
        .containsExactly("a", " b ", "c\0d", "e\rf", "last");
    assertThat(Reading.of(lines(), "").keys).isEmpty();
  }

  @Test
  void keepsBlankLinesWhenAsked() throws IOException {
    assertThat(Reading.of(lines().keepRowsWithoutKey(true), "\na\r\n\r\nb\n").keys)
        .containsExactly("", "a", "", "b");
  }

  @Test
  void skipsCommentsInAnyCharset() throws IOException {
    assertThat(Reading.of(lines().comment("#"), "# café\n  #x\na#b\n".getBytes(ISO_8859_1)).keys)
        .containsExactly("a#b");
  }

  @Test
  void doesNotJoinOneSourceToTheNext() throws IOException {
    assertThat(Reading.of(lines(), source("a", "x"), source("b", ""), source("c", "\ufeffy")).keys)
        .containsExactly("x", "y");
  }

  @ParameterizedTest
  @ValueSource(ints = {997, Integer.MAX_VALUE})
  void keepsOrderAcrossChunks(int step) throws IOException {
    Random random = new Random(1);
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < 40_000; i++) {
      keys.add(
          i + (i % 7 == 0 ? "é" : "x").repeat(i % 9_000 == 1 ? 1_200_000 : random.nextInt(40)));
    }
    byte[] text = String.join("\r\n", keys).getBytes(UTF_8);

    assertThat(Reading.of(lines(), trickle(text, step)).keys).isEqualTo(keys);
  }

  @Test
  void refusesWhatIsNotUtf8UnlessRaw() throws IOException {
    byte[] latin = ("plain\n".repeat(200_000) + "café\n").getBytes(ISO_8859_1);

    assertRefused(lines(), latin, "in, line 200001:", "encoding", "raw");
    assertThat(Reading.of(lines().raw(true), latin).keyBytes.get(200_000))
        .isEqualTo("café".getBytes(ISO_8859_1));
    assertThat(Reading.of(lines().encoding(ISO_8859_1), latin).keys).endsWith("café");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void followsAByteOrderMarkOverTheEncodingOption(String charset) throws IOException {
    byte[] text = "\ufeffcafé\r\n用户😀\r\n".getBytes(charset);

    assertThat(Reading.of(lines().encoding(ISO_8859_1), trickle(text, 1)).keys)
        .containsExactly("café", "用户😀");
  }

  @Test
  void namesTheLineThatIsMalformedInANamedCharset() throws IOException {
    Charset gbk = Charset.forName("GBK");
    byte[] text = "用户\n".repeat(100_000).getBytes(gbk);
    assertThat(Reading.of(lines().encoding(gbk), text).keys).hasSize(100_000).containsOnly("用户");

    assertRefused(lines().encoding(gbk), Arrays.copyOf(text, text.length - 2), "line 100000:");
    text[5 * 70_000] = (byte) 0xFF;
    assertRefused(lines().encoding(gbk), text, "line 70001:", "GBK");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\nb\n", "abc", "\nb", "一\n"})
  void refusesUtf16WithoutAMark(String text) {
    assertRefused(lines(), text.getBytes(UTF_16LE), "UTF-16LE");
    assertRefused(lines(), text.getBytes(UTF_16BE), "UTF-16BE");
  }

  @Test
  void refusesCarriageReturnsAsLineEnds() throws IOException {
    assertRefused(lines(), "a\rb\r", "line 1:", "carriage return");
    assertRefused(lines(), "a\r\r\nb\r\r\n", "carriage return");
    assertThat(Reading.of(columns("id"), "id,n\r1,2\r").keys).containsExactly("1");
    assertThat(Reading.of(lines().raw(true), "a\rb\n").keys).containsExactly("a\rb");
  }

  @Test
  void takesLinesOf64MebibytesAndNoMore() throws IOException {
    byte[] text = new byte[2 + BlockReader.MAX_LINE + 2];
    Arrays.fill(text, (byte) 'x');
    text[1] = '\n';
    text[text.length - 2] = '\r';
    text[text.length - 1] = '\n';
    AtomicLong bytes = new AtomicLong();
    new KeyReader(List.of(source("in", text)), InputFormat.LINES)
        .read(chunk -> chunk.keys().length(0), (chunk, length) -> bytes.addAndGet(length));
    assertThat(bytes).hasValue(1 + BlockReader.MAX_LINE);

    text[text.length - 2] = 'x';
    assertRefused(lines(), text, "line 2:", "64 MiB");
  }
}

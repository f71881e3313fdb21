package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.input.Reading.assertRefused;
import static org.bitsieve.input.Reading.columns;
import static org.bitsieve.input.Reading.shared;
import static org.bitsieve.input.Reading.source;
import static org.bitsieve.input.Reading.trickle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,Email\n1,a\n2,b\n",
        "\ufeffid;EMAIL\r\n1;a\r\n;\r\n2;b",
        "id\temail\n1\ta\n\n2\tb\n",
        "id,email\r\r\n1,a\r\r\n2,\"b\"\r\r\n",
        "sep=|\nid|email\n1|a\n2|b\n",
        "Users\nas of May\n\nid,email\n1,a\n,\n\"\",\"\"\n2,b\n",
        "Email\nid;email\n1;a\n2;b\n",
        ",,\nUsers,,\n,,\nid,email,\n1,a,\n2,b,\n",
        "Exported,today\n\nid,email,x\n1,a,\n2,b,\n",
        "\"id\",\"email\"\n\"1\",\"a\"\n\"2\",\"b\"\n",
        "id, email\n1, a\n\"2, 3\", \"b\"\n",
        "id;email;price\n1;a;1,5\n2;b;2,5\n",
      })
  void findsTheColumnHoweverTheTableWasSaved(String text) throws IOException {
    for (InputFormat.Builder format : List.of(columns("email"), columns("2").header(true))) {
      for (int step : new int[] {1, 1000}) {
        Reading reading = Reading.of(format, trickle(text.getBytes(UTF_8), step));

        assertThat(reading.keys).containsExactly("a", "b");
        assertThat(reading.headers).singleElement().asString().contains("id");
      }
    }
  }

  @Test
  void unquotesKeysButKeepsRowsAsTheyWere() throws IOException {
    Reading reading =
        Reading.of(
            columns("k").keepRowsWithoutKey(true),
            "n,k\r\n1,\"a,\"\"b\"\"\"\r\n\"2\",\"x\r\ny\"\r\n3,5\" nail\r\n\"4\",p\rq\n5,");

    assertThat(reading.keys).containsExactly("a,\"b\"", "x\ny", "5\" nail", "p\rq", "");
    assertThat(reading.rows)
        .containsExactly("1,\"a,\"\"b\"\"\"", "\"2\",\"x\r\ny\"", "3,5\" nail", "\"4\",p\rq", "5,");
  }

  @ParameterizedTest
  @ValueSource(ints = {13, 4099, Integer.MAX_VALUE})
  void readsQuotedCellsAcrossChunks(int step) throws IOException {
    Random random = new Random(2);
    List<String> keys = new ArrayList<>();
    StringBuilder text = new StringBuilder("n,k\n");
    for (int i = 0; i < 3_000; i++) {
      StringBuilder key = new StringBuilder();
      for (int n = i == 2_000 ? 300_000 : random.nextInt(60); n > 0; n--) {
        key.append("ab,\"\né ".charAt(random.nextInt(7)));
      }
      // Lengths around that of the CSV library's buffer.
      keys.add(i < 20 ? "x".repeat(8_175 + i) : key + "z");
      text.append(i).append(",\"").append(keys.get(i).replace("\"", "\"\"")).append("\"\r\n");
    }
    assertThat(Reading.of(columns("k"), trickle(text.toString().getBytes(UTF_8), step)).keys)
        .isEqualTo(keys);

    long line = text.chars().filter(c -> c == '\n').count() + 1;
    assertRefused(
        columns("k"), trickle((text + "short").getBytes(UTF_8), step), "line " + line + ":");
  }

  @Test
  void refusesAQuoteThatIsNotClosed() {
    assertRefused(columns("k"), "n,k\n1,a\n2,\"b\n3,c\n", "line 3:", "not closed");
    assertRefused(columns("k"), "n,k\n2,\"b\n3,\"c\"\n", "line 2:", "not closed");
    assertRefused(
        columns("k"), "n,k\n2,\"b\n" + "3,cccccccccccccccccc\n".repeat(900_000), "line 2:");
  }

  @Test
  void refusesRowsThatDoNotFitTheHeader() {
    assertRefused(columns("k"), "n,k\n1,a\n2\n", "line 3:", "no column 2");
    assertRefused(columns("k"), "n,k\nSmith, J,a\n", "line 2:", "3 cells");
    assertRefused(columns("2").header(true), "n,k\n1,a,b\n2,c,d\n", "line 2:", "3 cells");
  }

  @Test
  void takesWholeLinesUnderALoneName() throws IOException {
    assertThat(Reading.of(columns("url"), "URL\nx?a,b\nurl\n\"c,d\"\n").keys)
        .containsExactly("x?a,b", "url", "c,d");
    assertThat(Reading.of(columns("1").header(true), "id\n7\n8\n").keys).containsExactly("7", "8");
  }

  @Test
  void showsTheHeaderWhenANameIsNotInIt() {
    String text = "Users\nid,mail\n" + "1,a\n".repeat(1_000_000);
    KeyReader reader = new KeyReader(List.of(source("in", text)), columns("id", "email").build());

    assertThatThrownBy(() -> reader.read(chunk -> null, (chunk, nothing) -> {}))
        .hasMessageContainingAll("line 2:", "\"email\"", "id,mail");
    assertThat(reader.bytesRead()).isLessThan(text.length() / 4);
    assertRefused(columns("prénom"), "id,prénom\n".getBytes(ISO_8859_1), "encoding");
  }

  @Test
  void refusesANameThatTwoColumnsHave() throws IOException {
    assertRefused(columns("id"), "ID,x,Id\n1,2,3\n", "columns 1 and 3");
    assertThat(Reading.of(columns("Id"), "ID,x,Id\n1,2,3\n").keys).containsExactly("3");
  }

  @Test
  void settlesTheSeparatorOrSaysWhyNot() throws IOException {
    assertThat(Reading.of(columns("1"), "b;2\na;1,5\n").keys).containsExactly("b", "a");
    assertRefused(columns("1"), "a,5\nb;2\n", "line 2:", "delimiter");
    assertThat(Reading.of(columns("1"), "a,b\tc\n").keys).containsExactly("a,b");
    assertThat(Reading.of(columns("1"), "\"a;b\",c\n").keys).containsExactly("a;b");
    assertRefused(columns("1"), "a;1,5\nb;2,5\n", "';'", "','", "delimiter");
    assertRefused(columns("1"), "a\nb\nc\nd;e\n", "line 4:", "delimiter");
    assertRefused(columns("2"), "a|b\n", "line 1:", "delimiter");
  }

  @Test
  void joinsColumnsIntoACompoundKey() throws IOException {
    assertThat(Reading.of(columns("b", "1"), "a,b\nx,\"y,\"\n,z\n").keyBytes)
        .containsExactly(Key.of("y,", "x"), Key.of("z", ""));
  }

  @Test
  void losesNoTabSeparatedRowToAStrayQuote() throws IOException {
    String text =
        "a\t\"open\tx\nb\tshut\"\tx\nc\t\"so\" true\tx\nd\t\"two\nlines\"\tx\ne\t\"1\t2\"\nf\t\"end\tx";

    assertThat(Reading.of(columns("2"), text).keys)
        .containsExactly("\"open", "shut\"", "\"so\" true", "two\nlines", "1\t2", "\"end");
  }

  @Test
  void splitsAtAnyCharacterOrAtWhitespace() throws IOException {
    assertThat(Reading.of(columns("1").delimiter(":"), "AB:1\r\nCD:2:3\r\n").keys)
        .containsExactly("AB", "CD");
    assertThat(Reading.of(columns("2").delimiter("，"), "！，甲\n\"，\"，乙\n").keys)
        .containsExactly("甲", "乙");
    InputFormat.Builder hosts = columns("2").delimiter("whitespace").comment("#");
    assertThat(Reading.of(hosts, "# x\n ::1 \t a # y\n\n0 \"b\n").keys).containsExactly("a", "\"b");
    assertRefused(hosts, "0 # a\n", "no column 2");
  }

  @Test
  void givesOneHeaderEvenWithoutRows() throws IOException {
    Reading reading =
        Reading.of(columns("k"), source("a", "n,k"), source("b", ""), source("c", "N,\"K\"\n1,x"));

    assertThat(reading.headers).containsExactly("n,k");
    assertThat(reading.keys).containsExactly("x");
  }

  @Test
  void mixesDifferentHeadersOnlyWhenRowsAreNotWanted() throws IOException {
    assertThatThrownBy(
            () -> Reading.of(columns("k"), source("a", "n,k\n1,x"), source("b", "k;n\ny;2")))
        .hasMessageStartingWith("b: ")
        .hasMessageContainingAll("n,k", "k;n");

    List<byte[]> keys = new ArrayList<>();
    new KeyReader(List.of(source("a", "n,k\n1,x"), source("b", "k;n\ny;2")), columns("k").build())
        .read(chunk -> chunk.keys().copy(0), (chunk, key) -> keys.add(key));
    assertThat(keys).containsExactly(new byte[] {'x'}, new byte[] {'y'});
  }

  @Test
  void readsThePublicHostsFile() throws IOException {
    Source hosts = shared("keys/adaway-hosts.txt");
    List<String> expected =
        Files.readAllLines(Path.of(hosts.name())).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> line.split("\\s+", -1)[1])
            .toList();

    assertThat(Reading.of(columns("2").delimiter("whitespace").comment("#"), hosts).keys)
        .isEqualTo(expected);
  }

  @Test
  void readsEveryRowOfThePublicSmsCollection() throws IOException {
    Source sms = shared("spam/sms-spam-collection.tsv");

    assertThat(Reading.of(columns("2"), sms).rows)
        .isEqualTo(Files.readAllLines(Path.of(sms.name())));
  }
}

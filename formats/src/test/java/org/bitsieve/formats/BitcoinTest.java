package org.bitsieve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.key.Key;
import org.bitsieve.testing.PublicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BitcoinTest {
  private static final HexFormat HEX = HexFormat.of();

  private static List<JsonNode> rows() throws IOException {
    JsonNode table =
        new ObjectMapper().readTree(PublicData.file("bitcoin/testnet-19.json").toFile());
    return table.valueStream().skip(1).toList();
  }

  private static byte[] hex(JsonNode cell) {
    return HEX.parseHex(cell.asText());
  }

  @Test
  void reproducesEveryBlockFilterAndHeaderOfTheBip() throws IOException {
    assertThat(rows()).hasSize(10);
    for (JsonNode row : rows()) {
      List<byte[]> spent = row.get(3).valueStream().map(BitcoinTest::hex).toList();
      BlockFilter built = BlockFilter.build(hex(row.get(2)), spent);
      assertThat(built.toBytes()).isEqualTo(hex(row.get(5)));
      assertThat(built.header(row.get(4).asText())).isEqualTo(row.get(6).asText());

      BlockFilter parsed = BlockFilter.parse(row.get(1).asText(), hex(row.get(5)));
      List<byte[]> outputs =
          Wire.parse("block", hex(row.get(2)), BitcoinBlock::read).outputScripts();
      assertThat(spent).allMatch(script -> script.length == 0 || parsed.mightContain(script));
      assertThat(outputs).allMatch(s -> s.length == 0 || s[0] == 0x6A || parsed.mightContain(s));
      assertThat(parsed.mightContain("no script")).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {252, 253, 70_000})
  void aLargeBlockFilterReadsBack(int count) throws IOException {
    JsonNode first = rows().get(0);
    List<byte[]> scripts = IntStream.range(1, count).mapToObj(i -> Key.of(i)).toList();
    byte[] bytes = BlockFilter.build(hex(first.get(2)), scripts).toBytes();
    BlockFilter parsed = BlockFilter.parse(first.get(1).asText(), bytes);
    assertThat(parsed.health().keys()).isEqualTo(count);
    assertThat(scripts).allMatch(parsed::mightContain);
  }

  @Test
  void cutOrImplausibleBytesAreRefused() throws IOException {
    JsonNode row = rows().get(4);
    String hash = row.get(1).asText();
    byte[] filter = hex(row.get(5));
    byte[] block = hex(row.get(2));
    for (int length = 0; length < block.length; length++) {
      byte[] cutBlock = Arrays.copyOf(block, length);
      byte[] cutFilter = Arrays.copyOf(filter, length % filter.length);
      assertThatThrownBy(() -> BlockFilter.build(cutBlock, List.of()))
          .hasMessageContaining("cut short");
      assertThatThrownBy(() -> BlockFilter.parse(hash, cutFilter))
          .hasMessageContaining("cut short");
    }
    for (String bytes : List.of("feffffff7f00", "ffffffffffffffffff", "0000", "01f00000")) {
      assertThatThrownBy(() -> BlockFilter.parse(hash, HEX.parseHex(bytes)))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> Bip37Filter.parse(HEX.parseHex(bytes)))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> Bip37Filter.parse(HEX.parseHex("00330000000000000000")))
        .hasMessageContaining("50 hashes");
  }

  @ParameterizedTest
  @CsvSource({"0, 03614e9b050000000000000001", "-2147483647, 03ce4299050000000100008001"})
  void reproducesTheBip37Vectors(int tweak, String expected) {
    List<byte[]> items =
        Stream.of(
                "99108ad8ed9bb6274d3980bab5a85c048f0950c8",
                "b5a2c786d9ef4658287ced5914b37a1b4aa32eee",
                "b9300670b4c5366e95b2699e8b18bc75e5f729c5")
            .map(HEX::parseHex)
            .toList();
    Bip37Filter filter = Bip37Filter.create(3, 0.01, tweak, 1);
    assertThat(items).noneMatch(filter::mightContain);
    items.forEach(filter::add);
    assertThat(HEX.formatHex(filter.toBytes())).isEqualTo(expected);
    assertThat(items).allMatch(Bip37Filter.parse(HEX.parseHex(expected))::mightContain);
  }

  @Test
  void takesACapacityOfZeroAsOne() {
    assertThat(Bip37Filter.create(0, 0.01, 0, 1).toBytes())
        .isEqualTo(Bip37Filter.create(1, 0.01, 0, 1).toBytes());
  }
}

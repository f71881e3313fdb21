package org.bitsieve.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.KeyHasher;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that pyarrow 25 wrote with page checksums: 24 rows, in pages of 8. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamageTest {
  @TempDir Path dir;

  private static String key(String column, int row) {
    return switch (column) {
      case "text" -> row % 5 == 0 ? "" : "k" + row % 9;
      case "big" -> Long.toUnsignedString(row % 2 == 0 ? row : -1L - (long) row * row);
      case "id" -> Integer.toString(7 * row - 9);
      case "uuid" -> new UUID(0, row).toString();
      default -> (row < 10 ? "000" : "00") + row;
    };
  }

  @ParameterizedTest
  @CsvSource({
    "dictionary, text",
    "dictionary, big",
    "plain, text",
    "plain, id",
    "plain, code",
    "v2, text",
    "v2, big",
    "v2, id",
    "v2, uuid"
  })
  void noFlippedBitGivesOtherKeys(String name, String column) throws IOException {
    List<String> expected = IntStream.range(0, 24).mapToObj(row -> key(column, row)).toList();
    byte[] whole = Files.readAllBytes(Path.of("src/test/resources", name + ".parquet"));
    List<String> misread = new ArrayList<>();
    try (FileChannel file = FileChannel.open(Files.write(dir.resolve("t"), whole), READ, WRITE)) {
      assertThat(keys(file, column)).isEqualTo(expected);
      for (int at = 0; at < whole.length; at++) {
        for (int bit = 0; bit < Byte.SIZE; bit++) {
          file.write(ByteBuffer.wrap(new byte[] {(byte) (whole[at] ^ (1 << bit))}), at);
          try {
            if (!keys(file, column).equals(expected)) {
              misread.add("byte " + at + " bit " + bit);
            }
          } catch (BadInput refused) {
            // As good as the right keys.
          }
        }
        file.write(ByteBuffer.wrap(whole, at, 1), at);
      }
    }
    assertThat(misread).isEmpty();
  }

  /** Does without a {@code KeyReader}, whose threads would take most of the time. */
  private List<String> keys(FileChannel file, String column) throws IOException {
    Options options =
        new Options(
            List.of(Column.parse(column)),
            false,
            false,
            UTF_8,
            false,
            true,
            (byte) '\n',
            null,
            KeyHasher.DEFAULT,
            true,
            false,
            option -> option,
            false,
            false,
            false,
            dir);
    List<String> keys = new ArrayList<>();
    try (Format.Reader reader =
        new ParquetFiles()
            .open(file, new ParquetSupport.Part(Map.of(), null, -1), options, () -> {})) {
      for (RowBatch batch = reader.next(null); batch != null; batch = reader.next(null)) {
        batch.parse();
        for (int i = 0; i < batch.keys().size(); i++) {
          keys.add(new String(batch.keys().copy(i), UTF_8));
        }
      }
    }
    return keys;
  }
}

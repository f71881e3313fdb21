package org.bitsieve.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.RoaringFormat;
import org.bitsieve.formats.Bip37Filter;
import org.bitsieve.formats.BlockFilter;
import org.bitsieve.formats.GuavaFormat;
import org.bitsieve.formats.KeyType;
import org.bitsieve.formats.RedisBloomFilter;
import org.bitsieve.formats.RedisBloomHeader;
import org.bitsieve.formats.SparkFormat;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;

/** Gives the same bytes to the reader of each other tool's format. */
public final class ForeignFuzzer {
  private static final byte[] KEY = "42".getBytes(US_ASCII);

  private interface Reader {
    void read(byte[] data) throws IOException;
  }

  private static final List<Reader> READERS =
      List.of(
          data -> GuavaFormat.read(data, KeyType.LONG).mightContain(KEY),
          data -> SparkFormat.read(data, KeyType.UTF8).mightContain(KEY),
          data -> BlockFilter.parse("0".repeat(64), data).mightContain(KEY),
          data -> BlockFilter.build(data, List.of(KEY)),
          data -> Bip37Filter.parse(data).mightContain(KEY),
          ForeignFuzzer::readRedisBloom,
          data -> readRoaring(RoaringFormat.ROARING32, data),
          data -> readRoaring(RoaringFormat.ROARING64, data));

  private ForeignFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    for (Reader reader : READERS) {
      try {
        reader.read(data);
      } catch (InvalidFileException | IllegalArgumentException refused) {
        // That is how each says no.
      }
    }
  }

  private static void readRedisBloom(byte[] data) throws IOException {
    RedisBloomHeader header = new RedisBloomHeader(data);
    if (header.dataBytes() <= data.length) {
      RedisBloomFilter.read(header, new ByteArrayInputStream(data), Workspace.defaults())
          .mightContain(KEY);
    }
  }

  private static void readRoaring(RoaringFormat format, byte[] data) throws IOException {
    Bitmap set = format.read("data", new ByteArrayInputStream(data), Workspace.defaults());
    format.write(set, OutputStream.nullOutputStream());
  }
}

package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.key.InvalidKeyException;

/**
 * A Bitcoin block's basic filter, as in BIP 158. Its keys are scripts, as bytes. Hashes are given
 * and returned in hexadecimal, as nodes and explorers show them. Malformed bytes throw {@link
 * IllegalArgumentException}.
 */
public final class BlockFilter extends ForeignFilter {
  private static final String KIND = "bip158";
  private static final byte OP_RETURN = 0x6A;

  private final HashFunction hash;
  private final long[] values;
  private final byte[] encoded;

  private BlockFilter(HashFunction hash, long[] values, byte[] encoded) {
    super(KIND, values.length, encoded.length, values.length == 0 ? 0 : 1.0 / GolombSet.SPREAD);
    this.hash = hash;
    this.values = values;
    this.encoded = encoded;
  }

  /**
   * Reads a filter. Give the hash of its own block: with any other, nearly every script looks
   * absent.
   */
  public static BlockFilter parse(String blockHash, byte[] filter) {
    long[] values = Wire.parse("BIP 158 filter", filter, GolombSet::decode);
    return new BlockFilter(sipHash(blockHash), values, filter.clone());
  }

  /**
   * Builds the filter of a block.
   *
   * @param block as it is sent between nodes
   * @param spentScripts the scripts of the outputs that it spends, which it does not hold itself
   */
  public static BlockFilter build(byte[] block, Collection<byte[]> spentScripts) {
    BitcoinBlock parsed = Wire.parse("block", block, BitcoinBlock::read);
    List<ByteBuffer> scripts =
        Stream.concat(
                parsed.outputScripts().stream().filter(s -> s.length > 0 && s[0] != OP_RETURN),
                spentScripts.stream().filter(script -> script.length > 0))
            .map(ByteBuffer::wrap)
            .distinct()
            .toList();
    HashFunction hash = sipHash(parsed.hash());
    long[] values =
        scripts.stream()
            .mapToLong(script -> value(hash.hashBytes(script).asLong(), scripts.size()))
            .sorted()
            .toArray();
    return new BlockFilter(hash, values, GolombSet.encode(values));
  }

  private static HashFunction sipHash(String blockHash) {
    ByteBuffer key = ByteBuffer.wrap(BitcoinHashes.parse(blockHash)).order(LITTLE_ENDIAN);
    return Hashing.sipHash24(key.getLong(), key.getLong());
  }

  /** Returns the high word of an unsigned product. */
  private static long value(long hash, int count) {
    long range = GolombSet.SPREAD * count;
    return Math.multiplyHigh(hash, range) + (hash < 0 ? range : 0);
  }

  @Override
  public boolean mightContain(byte[] script, int offset, int length) {
    long value = value(hash.hashBytes(script, offset, length).asLong(), values.length);
    return Arrays.binarySearch(values, value) >= 0;
  }

  /** Returns this filter for scripts that are written in hexadecimal. */
  public ForeignFilter forHexScripts() {
    return new ForeignFilter(KIND, values.length, encoded.length, expectedFpp()) {
      @Override
      public boolean mightContain(byte[] text, int offset, int length) {
        byte[] script;
        try {
          script = HexFormat.of().parseHex(new String(text, offset, length, UTF_8).strip());
        } catch (IllegalArgumentException e) {
          throw new InvalidKeyException(
              "this is not a script in hexadecimal; for an address, give its scriptPubKey", 0);
        }
        return BlockFilter.this.mightContain(script);
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        BlockFilter.this.writeTo(out);
      }
    };
  }

  /**
   * Returns the filter's header, given the previous block's. For the first block, pass 64 zeros.
   */
  public String header(String previousHeader) {
    return BitcoinHashes.show(
        BitcoinHashes.of(
            Bytes.concat(BitcoinHashes.of(encoded), BitcoinHashes.parse(previousHeader))));
  }

  public byte[] toBytes() {
    return encoded.clone();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    out.write(encoded);
    out.flush();
  }
}

package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An address is a block of the full length. A block's depth is its length, after those of IPv4 for
 * IPv6.
 */
final class IpSyntax extends Syntax {
  static final IpSyntax INSTANCE = new IpSyntax();

  /** The depth of the IPv6 block of length 0. */
  static final int V6 = Integer.SIZE + 1;

  private static final int V6_BITS = 2 * Long.SIZE;
  private static final long NOT_V4 = -1;

  /** An address, perhaps in brackets, with a zone, and then a port or a length. */
  private static final Pattern V6_TEXT =
      Pattern.compile(
          "(\\[)?([0-9a-f.]{0,4}:[0-9a-f:.]{1,44})(?:%[\\w.-]+)?(?:](?::\\d{1,5})?)?(?:/(\\d{1,3}))?");

  private static final Pattern V4_TEXT =
      Pattern.compile("([0-9.]{7,15})(?::\\d{1,5}|/([0-9.]{7,15}))");

  /** The bits of an IPv4 block are the top ones of {@code high}. */
  private record Block(long high, long low, int depth) {
    static Block ofV4(long packed) {
      return new Block(packed >>> Byte.SIZE << Integer.SIZE, 0, (int) packed & 0xFF);
    }

    int length() {
      return depth < V6 ? depth : depth - V6;
    }

    Block cutTo(int other) {
      int bits = other < V6 ? other : other - V6;
      return new Block(high & top(bits), low & top(bits - Long.SIZE), other);
    }

    private static long top(int bits) {
      return bits <= 0 ? 0 : -1L << (Long.SIZE - Math.min(bits, Long.SIZE));
    }

    long hash(KeyHasher hasher) {
      return depth < V6
          ? hasher.hashV4(high >>> Integer.SIZE, depth)
          : hasher.hashV6(high, low, length());
    }

    byte[] text() {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < (depth < V6 ? 4 : 8); i++) {
        if (depth < V6) {
          text.append(i == 0 ? "" : ".").append(high << (8 * i) >>> 56);
        } else {
          text.append(i == 0 ? "" : ":")
              .append(Long.toHexString((i < 4 ? high : low) << (16 * i) >>> 48));
        }
      }
      boolean isAddress = depth == Integer.SIZE || depth == V6 + V6_BITS;
      return (isAddress ? text : text.append('/').append(length())).toString().getBytes(US_ASCII);
    }
  }

  private IpSyntax() {}

  /**
   * Returns the address of dotted decimal numbers, and its length in the lowest byte. Logs are full
   * of these, and the JDK's parser takes a string, and may ask a name server.
   */
  private static long parseV4(byte[] key, int from, int to) {
    long packed = 0;
    int numbers = 0;
    for (int i = from; numbers < 5 && i < to; i++) {
      // Numbers have one, two or three digits at random, so nothing here branches on that.
      int first = digit(key, i, to);
      int second = digit(key, i + 1, to);
      int third = digit(key, i + 2, to);
      int hasTwo = (second - 10) >> 31;
      int hasThree = ((third - 10) >> 31) & hasTwo;
      int number = first + ((9 * first + second) & hasTwo);
      number += (9 * number + third) & hasThree;
      i += 1 - hasTwo - hasThree;
      if (first > 9 || number > (++numbers == 5 ? Integer.SIZE : 0xFF)) {
        return NOT_V4;
      }
      packed = packed << Byte.SIZE | number;
      if (i == to) {
        return numbers == 4 ? packed << Byte.SIZE | Integer.SIZE : numbers == 5 ? packed : NOT_V4;
      } else if (key[i] != (numbers < 4 ? '.' : '/')) {
        return NOT_V4;
      }
    }
    return NOT_V4;
  }

  /** Returns 10 or more for anything else. */
  private static int digit(byte[] key, int at, int to) {
    return ((key[Math.min(at, to - 1)] - '0') & 0xFF) | ((to - 1 - at) >>> 24);
  }

  private static long parseV4(String text) {
    return parseV4(text.getBytes(UTF_8), 0, text.length());
  }

  /** Returns null for blank text. */
  private static @Nullable Block parse(byte[] key, int from, int to) {
    long packed = parseV4(key, from, to);
    String text = packed != NOT_V4 ? null : fold(key, from, to);
    if (text != null && text.isEmpty()) {
      return null;
    }
    Block block = text == null ? Block.ofV4(packed) : parse(text);
    if (block == null) {
      throw invalid(key, from, to, "is not an IP address or a CIDR block");
    }
    return block.cutTo(block.depth);
  }

  private static @Nullable Block parse(String text) {
    Matcher v6 = V6_TEXT.matcher(text);
    if (v6.matches() && (v6.group(1) != null) == text.contains("]")) {
      return parseV6(v6.group(2), v6.group(3) == null ? V6_BITS : Integer.parseInt(v6.group(3)));
    }
    Matcher v4 = V4_TEXT.matcher(text);
    boolean hasMore = v4.matches();
    long packed = parseV4(hasMore ? v4.group(1) : text);
    long mask = hasMore && v4.group(2) != null ? parseV4(v4.group(2)) : 0;
    if (packed == NOT_V4 || mask == NOT_V4) {
      return null;
    } else if (mask == 0) {
      return Block.ofV4(packed);
    }
    int bits = (int) (mask >>> Byte.SIZE);
    int length = Integer.bitCount(bits);
    return Integer.numberOfLeadingZeros(~bits) == length ? Block.ofV4(packed).cutTo(length) : null;
  }

  private static @Nullable Block parseV6(String address, int length) {
    try {
      // In brackets it can only be a literal, so no name server is asked.
      ByteBuffer bytes = ByteBuffer.wrap(InetAddress.getByName("[" + address + "]").getAddress());
      int mapped = length - (V6_BITS - Integer.SIZE);
      if (length > V6_BITS || (bytes.limit() == Integer.BYTES && mapped < 0)) {
        return null;
      }
      return bytes.limit() == Integer.BYTES
          ? new Block((long) bytes.getInt() << Integer.SIZE, 0, mapped)
          : new Block(bytes.getLong(), bytes.getLong(), V6 + length);
    } catch (UnknownHostException e) {
      return null;
    }
  }

  @Override
  byte[] rewrite(byte[] key, int from, int to) {
    Block block = parse(key, from, to);
    return block == null ? new byte[0] : block.text();
  }

  @Override
  long hash(KeyHasher hasher, byte[] key, int from, int to) {
    Block block = parse(key, from, to);
    if (block == null) {
      return hasher.hashAsIs(key, from, 0);
    }
    if (block.depth < V6) {
      hasher.notes().addV4(block.high >>> Integer.SIZE, block.depth);
    } else {
      hasher.notes().addDepth(block.depth);
    }
    return block.hash(hasher);
  }

  /** A probe's tag is its depth. */
  @Override
  void probe(byte[] key, int from, int to, Probes probes) {
    long packed = parseV4(key, from, to);
    if (packed != NOT_V4 && probes.asksForParents) {
      probeV4(packed >>> Byte.SIZE, (int) packed & 0xFF, probes);
      return;
    }
    Block block = parse(key, from, to);
    if (block == null) {
      probes.add(probes.hasher.hashAsIs(key, from, 0), 0);
      return;
    }
    if (block.depth < V6 && probes.asksForParents) {
      probeV4(block.high >>> Integer.SIZE, block.depth, probes);
      return;
    }
    for (int depth : probes.depths) {
      if (depth >= V6 && depth < block.depth) {
        probes.add(block.cutTo(depth).hash(probes.hasher), depth);
      }
    }
    if (probes.asksForItself(block.depth)) {
      probes.add(block.hash(probes.hasher), block.depth);
    }
  }

  private static void probeV4(long address, int length, Probes probes) {
    long lengths = probes.hasher.notes().lengthsAt(address) & ((2L << length) - 1);
    for (; lengths != 0; lengths &= lengths - 1) {
      int depth = Long.numberOfTrailingZeros(lengths);
      probes.add(probes.hasher.hashV4(address & -1L << (Integer.SIZE - depth), depth), depth);
    }
  }

  @Override
  byte[] formOf(byte[] owner, int tag) {
    Block block = parse(owner, 0, owner.length);
    return block == null ? owner : block.cutTo(tag).text();
  }
}

package org.bitsieve.internal.segments;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.internal.segments.Symbols.Symbol;
import org.bitsieve.key.ByteSlices;

/** Codes keys with some {@link Symbols}, and learns symbols that suit a sample. Not thread-safe. */
final class KeyEncoder {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final int TRIPLE_BITS = 11;
  private static final int ROUNDS = 5;
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int SAMPLE_BYTES_PER_KEY = 512;

  /** In a table with fewer bytes of keys, the symbols would take more than they save. */
  private static final int MIN_SAMPLE_BYTES = 6 << 10;

  /** While it learns, a token is a code, or this plus an escaped byte. */
  private static final int ESCAPED = 256;

  final Symbols symbols;

  /** Holds the last key that was coded. */
  byte[] coded = new byte[256];

  // Each entry is a symbol's length above its code, or 0. They are found by a key's next bytes.
  private final char[] singles = new char[1 << 8];
  private final char[] pairs;
  private final char[] longer = new char[1 << TRIPLE_BITS];

  /**
   * For each of those, its word and then a mask of its bytes, which saves a step that others wait
   * for.
   */
  private final long[] longerWords = new long[2 << TRIPLE_BITS];

  /**
   * Takes the best candidates. Of those that start with the same three bytes, it can find only one.
   */
  private KeyEncoder(List<Symbol> bestFirst) {
    pairs = new char[bestFirst.isEmpty() ? 0 : 1 << 16];
    List<Symbol> taken = new ArrayList<>();
    for (Symbol symbol : bestFirst) {
      char[] table = symbol.length() == 1 ? singles : symbol.length() == 2 ? pairs : longer;
      int slot = symbol.length() <= 2 ? (int) symbol.word() : slotOfTriple(symbol.word());
      if (table[slot] == 0 && taken.size() < Symbols.ESCAPE) {
        table[slot] = (char) (symbol.length() << Byte.SIZE | taken.size());
        taken.add(symbol);
        if (table == longer) {
          longerWords[2 * slot] = symbol.word();
          longerWords[2 * slot + 1] = -1L >>> -(Byte.SIZE * symbol.length());
        }
      }
    }
    symbols = new Symbols(taken);
  }

  private static int slotOfTriple(long word) {
    return (((int) word << Byte.SIZE) * 0x9E3779B1) >>> (Integer.SIZE - TRIPLE_BITS);
  }

  /** Each round codes the sample, and then joins the symbols that often follow each other. */
  static KeyEncoder learn(ByteSlices sample) {
    ByteSlices text = new ByteSlices(sample.data());
    int bytes = 0;
    for (int i = 0; i < sample.size() && bytes < SAMPLE_BYTES; i++) {
      text.add(sample.offset(i), Math.min(sample.length(i), SAMPLE_BYTES_PER_KEY));
      bytes += text.length(i);
    }
    KeyEncoder encoder = new KeyEncoder(List.of());
    for (int round = 1; round <= ROUNDS && bytes >= MIN_SAMPLE_BYTES; round++) {
      encoder = new KeyEncoder(encoder.candidates(text, /* joins= */ round < ROUNDS));
    }
    return encoder;
  }

  private List<Symbol> candidates(ByteSlices text, boolean joins) {
    Map<Symbol, Long> gains = new LinkedHashMap<>();
    int[][] followers = new int[2 * ESCAPED][];
    int[] uses = new int[2 * ESCAPED];
    for (int i = 0; i < text.size(); i++) {
      count(text.data(), text.offset(i), text.offset(i) + text.length(i), uses, followers);
    }
    for (int first = 0; first < uses.length; first++) {
      if (uses[first] > 0) {
        Symbol start = symbolOf(first);
        // Without a symbol of its own, a byte takes two.
        long worth = start.length() == 1 ? 4 : start.length();
        gains.merge(start, worth * uses[first], Long::sum);
        if (joins && followers[first] != null && start.length() < Long.BYTES) {
          addJoined(start, followers[first], gains);
        }
      }
    }
    List<Map.Entry<Symbol, Long>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort((a, b) -> Long.compare(b.getValue(), a.getValue()));
    return ranked.stream().map(Map.Entry::getKey).toList();
  }

  private void count(byte[] key, int from, int to, int[] uses, int[][] followers) {
    for (int at = from, last = -1; at < to; ) {
      int entry = symbols.count == 0 ? 0 : match(wordAt(key, at), to - at);
      int single = ESCAPED + (key[at] & 0xFF);
      int token = entry == 0 ? single : entry & 0xFF;
      uses[token]++;
      if (last >= 0) {
        if (followers[last] == null) {
          followers[last] = new int[uses.length];
        }
        followers[last][token]++;
      }
      last = token;
      at += Math.max(1, entry >>> Byte.SIZE);
    }
  }

  private void addJoined(Symbol start, int[] followers, Map<Symbol, Long> gains) {
    for (int second = 0; second < followers.length; second++) {
      if (followers[second] > 2) {
        Symbol rest = symbolOf(second);
        int length = Math.min(Long.BYTES, start.length() + rest.length());
        Symbol both =
            new Symbol(start.word() | rest.word() << (Byte.SIZE * start.length()), length);
        gains.merge(both, (long) length * followers[second], Long::sum);
      }
    }
  }

  private Symbol symbolOf(int token) {
    return token >= ESCAPED
        ? new Symbol(token - ESCAPED, 1)
        : new Symbol(symbols.words[token], symbols.lengths[token]);
  }

  /** Codes a key into {@link #coded}, and returns its length there. */
  int encode(byte[] key, int offset, int length) {
    if (length > coded.length / 2) {
      coded = new byte[Math.multiplyExact(2, length)];
    }
    byte[] out = coded;
    if (symbols.count == 0) {
      System.arraycopy(key, offset, out, 0, length);
      return length;
    }
    int size = 0;
    for (int at = offset, end = offset + length; at < end; ) {
      int entry = match(wordAt(key, at), end - at);
      if (entry != 0) {
        out[size++] = (byte) entry;
        at += entry >>> Byte.SIZE;
      } else {
        out[size++] = (byte) Symbols.ESCAPE;
        out[size++] = key[at++];
      }
    }
    return size;
  }

  /**
   * Returns the entry of the longest symbol that starts a word and is no longer than what is left.
   */
  private int match(long word, int left) {
    int slot = slotOfTriple(word);
    int entry = longer[slot];
    int pair = left > 1 ? pairs[(int) word & 0xFFFF] : 0;
    int single = singles[(int) word & 0xFF];
    int best = Math.max(pair, single);
    boolean fits =
        (word & longerWords[2 * slot + 1]) == longerWords[2 * slot] && entry >>> Byte.SIZE <= left;
    return fits ? Math.max(entry, best) : best;
  }

  private static long wordAt(byte[] key, int at) {
    if (at <= key.length - Long.BYTES) {
      return (long) LONGS.get(key, at);
    }
    long word = 0;
    for (int i = key.length - 1; i >= at; i--) {
      word = word << Byte.SIZE | (key[i] & 0xFF);
    }
    return word;
  }
}

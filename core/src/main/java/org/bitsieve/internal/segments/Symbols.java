package org.bitsieve.internal.segments;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;

/**
 * Up to 255 strings of one to eight bytes, each of which a coded key writes as one byte. With none,
 * keys stay as they are. Immutable.
 *
 * <p>This is the scheme of FSST (Boncz, Neumann and Leis, 2020). Each key is coded alone, so a
 * lookup decodes one key, where a compressed block would make it decode all the neighbours too.
 */
final class Symbols {
  /** The code that is followed by a byte that stands for itself. */
  static final int ESCAPE = 255;

  private static final String TYPE = "symbols";
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** Its bytes are the lowest of the word, and the others are zeros. */
  record Symbol(long word, int length) {}

  final int count;
  final long[] words = new long[ESCAPE + 1];
  final byte[] lengths = new byte[ESCAPE + 1];

  Symbols(List<Symbol> symbols) {
    count = symbols.size();
    for (int code = 0; code < count; code++) {
      words[code] = symbols.get(code).word;
      lengths[code] = (byte) symbols.get(code).length;
    }
  }

  static Symbols restore(Section section) {
    long stored = section.expect(TYPE, 0).content().length();
    section.check(stored % 2 == 0 && stored <= 2 * ESCAPE, "length");
    Window in = new Window(section.content(), Window.PASS_BYTES);
    List<Symbol> symbols = new ArrayList<>();
    for (long i = 0; i < stored; i += 2) {
      long length = in.word(i + 1);
      section.check(length >= 1 && length <= Long.BYTES, "symbol");
      symbols.add(new Symbol(in.word(i), (int) length));
    }
    return new Symbols(symbols);
  }

  Section section() {
    Words stored = Words.onHeap(2 * count);
    for (int code = 0; code < count; code++) {
      stored.set(2L * code, words[code]);
      stored.set(2L * code + 1, lengths[code]);
    }
    return Section.of(TYPE, stored);
  }

  /** Makes a coded key the cursor's key. The cursor's array must be its own. */
  void decode(byte[] coded, int from, int to, SortedTable.Cursor into) {
    if (count == 0) {
      into.bytes = coded;
      into.offset = from;
      into.length = to - from;
      return;
    }
    byte[] out = into.bytes;
    int size = 0;
    for (int at = from; at < to; ) {
      if (size > out.length - Long.BYTES) {
        SortedTable.check(size < Integer.MAX_VALUE - 32);
        out = Arrays.copyOf(out, (int) Math.min(Integer.MAX_VALUE - 16, 2L * size + 128));
        into.bytes = out;
      }
      int code = coded[at++] & 0xFF;
      if (code != ESCAPE) {
        LONGS.set(out, size, words[code]);
        size += lengths[code];
      } else {
        SortedTable.check(at < to);
        out[size++] = coded[at++];
      }
    }
    into.length = size;
  }
}

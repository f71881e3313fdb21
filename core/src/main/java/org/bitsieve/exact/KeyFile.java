package org.bitsieve.exact;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.bitsieve.kernel.Mix;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;
import org.bitsieve.store.internal.WordsOutput;

/**
 * Keys in the order of their hashes, each after its length, cut into buckets by hash. {@code ends}
 * holds where each bucket ends in the data.
 */
record KeyFile(Words data, Words ends) {
  private static final String TYPE = "keys";
  private static final String ENDS = "ends";
  private static final int BUCKET_KEYS = 32;

  /** The most that is copied at once, unless one key is longer. */
  private static final int WINDOW = 1 << 14;

  private static final int MAX_LENGTH_BYTES = 5;

  private static long bucketsFor(long keys) {
    return 1 + keys / BUCKET_KEYS;
  }

  static Section planned(long keys) {
    return new KeyFile(Words.NONE, Words.planned(bucketsFor(keys))).section();
  }

  static KeyFile restore(Section section, Workspace workspace) {
    Words ends = section.expect(TYPE, 0).child(0).expect(ENDS, 0).words();
    return new KeyFile(section.check(ends.length() > 0, "index").words().viewable(workspace), ends);
  }

  Section section() {
    return new Section(TYPE, List.of(), data, List.of(Section.of(ENDS, ends)));
  }

  boolean contains(long hash, byte[] key) {
    long bucket = Mix.reduce(hash, ends.length());
    Cursor cursor = new Cursor(bucket == 0 ? 0 : ends.get(bucket - 1), ends.get(bucket));
    ByteBuffer wanted = ByteBuffer.wrap(key);
    while (cursor.hasNext()) {
      int length = cursor.nextLength();
      if (length != key.length) {
        cursor.position += length;
      } else if (cursor.take(length).equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  Iterator<byte[]> keys() {
    return new Cursor(0, ends.get(ends.length() - 1));
  }

  private final class Cursor implements Iterator<byte[]> {
    private final long end;
    private long position;
    private long windowStart;
    private ByteBuffer window = ByteBuffer.allocate(0);

    Cursor(long start, long end) {
      check(start >= 0 && start <= end && end <= data.length() * Long.BYTES);
      this.position = start;
      this.end = end;
    }

    @Override
    public boolean hasNext() {
      return position < end;
    }

    @Override
    public byte[] next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      byte[] key = new byte[nextLength()];
      take(key.length).get(key);
      return key;
    }

    int nextLength() {
      long length = 0;
      for (int i = 0; ; i++) {
        check(i < MAX_LENGTH_BYTES && position < end);
        int at = view(1);
        byte b = window.get(at);
        position++;
        length |= (b & 0x7FL) << (7 * i);
        if (b >= 0) {
          check(length <= Math.min(end - position, Integer.MAX_VALUE));
          return (int) length;
        }
      }
    }

    ByteBuffer take(int length) {
      int at = view(length);
      position += length;
      return window.slice(at, length);
    }

    /** Makes the window cover the next bytes, and returns where they start in it. */
    private int view(int length) {
      if (position + length > windowStart + window.limit() || length == 0) {
        windowStart = position;
        window = data.bytes(position, (int) Math.max(length, Math.min(WINDOW, end - position)));
      }
      return (int) (position - windowStart);
    }
  }

  private static void check(boolean wellFormed) {
    if (!wellFormed) {
      throw new FilterUnavailableException("the index's file is malformed; build it again", null);
    }
  }

  /** Takes distinct keys in the unsigned order of their hashes. */
  static final class Writer implements Closeable {
    private final WordsOutput data;
    private final WordsOutput ends;
    private final long buckets;

    Writer(long expectedKeys, Workspace workspace) {
      data = new WordsOutput(workspace);
      ends = new WordsOutput(workspace);
      buckets = bucketsFor(expectedKeys);
    }

    void add(long hash, byte[] key, int offset, int length) throws IOException {
      endBuckets(Mix.reduce(hash, buckets));
      int rest = length;
      for (; rest > 0x7F; rest >>>= 7) {
        data.write(rest | 0x80);
      }
      data.write(rest);
      data.write(key, offset, length);
    }

    private void endBuckets(long count) throws IOException {
      while (ends.size() < count * Long.BYTES) {
        ends.writeLong(data.size());
      }
    }

    KeyFile finish() throws IOException {
      endBuckets(buckets);
      return new KeyFile(data.finish(), ends.finish());
    }

    @Override
    public void close() throws IOException {
      try (data) {
        ends.close();
      }
    }
  }
}

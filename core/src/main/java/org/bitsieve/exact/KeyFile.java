package org.bitsieve.exact;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.jspecify.annotations.Nullable;

/**
 * Keys in the order of their hashes, each after its length, cut into buckets by hash. {@code ends}
 * holds where each bucket ends in the data. Thread-safe.
 */
final class KeyFile {
  private static final String TYPE = "keys";
  private static final String ENDS = "ends";
  private static final int BUCKET_KEYS = 32;

  private final Content ends;

  /** One of these two is set. Spliced data goes straight to a file, unless it is read first. */
  private @Nullable Splice splice;

  private volatile @Nullable Content data;

  KeyFile(Content data, Content ends) {
    this.data = data;
    this.ends = ends;
  }

  KeyFile(Splice splice, Content ends) {
    this.splice = splice;
    this.ends = ends;
  }

  static long bucketsFor(long keys) {
    return 1 + keys / BUCKET_KEYS;
  }

  static Section planned(long keys) {
    return new KeyFile(Words.NONE, Content.planned(bucketsFor(keys))).section();
  }

  static KeyFile restore(Section section) {
    Content ends = section.expect(TYPE, 0).child(0).expect(ENDS, 0).content();
    return new KeyFile(section.check(ends.length() > 0, "index").content(), ends);
  }

  synchronized Section section() {
    return new Section(
        TYPE,
        List.of(),
        splice != null ? splice.content() : data(),
        List.of(Section.of(ENDS, ends)));
  }

  Content data() {
    Content stored = data;
    return stored != null ? stored : store();
  }

  private synchronized Content store() {
    if (splice != null) {
      data = splice.store();
      splice = null;
    }
    return Objects.requireNonNull(data);
  }

  private long end(long bucket) {
    return bucket < 0
        ? 0
        : new KeyCursor(ends, bucket * Long.BYTES, (bucket + 1) * Long.BYTES, false).word(bucket);
  }

  boolean contains(long hash, byte[] key) {
    long bucket = Mix.reduce(hash, ends.length());
    for (KeyCursor at = new KeyCursor(data(), end(bucket - 1), end(bucket), false); at.next(); ) {
      if (at.length == key.length) {
        int offset = at.offset();
        if (Arrays.equals(at.window, offset, offset + at.length, key, 0, key.length)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Starts a pass over all the keys. */
  KeyCursor cursor() {
    return new KeyCursor(data(), 0, end(ends.length() - 1), true);
  }

  Iterator<byte[]> keys() {
    KeyCursor at = cursor();
    return Stream.iterate(at.next(), more -> more, more -> at.next())
        .map(
            more -> {
              int offset = at.offset();
              return Arrays.copyOfRange(at.window, offset, offset + at.length);
            })
        .iterator();
  }

  /** Appends a key to data that is being written. */
  static void write(byte[] key, int offset, int length, OutputStream data) throws IOException {
    int rest = length;
    for (; rest > 0x7F; rest >>>= 7) {
      data.write(rest | 0x80);
    }
    data.write(rest);
    data.write(key, offset, length);
  }
}

package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyNotes;
import org.bitsieve.key.KeyShape;

/** The notes on a file's keys, between its header and its directory. Most files have none. */
public final class StoredNotes {
  /** So that the sections after them lie as they would without. */
  private static final int ALIGNMENT = 64;

  private StoredNotes() {}

  public static byte[] of(KeyHasher hasher) {
    KeyShape shape = hasher.shape();
    List<byte[]> names =
        shape == null
            ? List.of()
            : shape.columns().stream().map(name -> name.getBytes(UTF_8)).toList();
    if (hasher.type() == null && names.isEmpty()) {
      return new byte[0];
    }
    int[] regions = hasher.notes().regions();
    int length =
        KeyNotes.DEPTH_WORDS * Long.BYTES
            + (2 + regions.length) * Integer.BYTES
            + names.stream().mapToInt(name -> Integer.BYTES + name.length).sum();
    ByteBuffer out =
        ByteBuffer.allocate((length + ALIGNMENT - 1) & -ALIGNMENT).order(LITTLE_ENDIAN);
    for (int word = 0; word < KeyNotes.DEPTH_WORDS; word++) {
      out.putLong(hasher.notes().depthBits(word));
    }
    out.putInt(names.size());
    names.forEach(name -> out.putInt(name.length).put(name));
    out.putInt(regions.length).asIntBuffer().put(regions);
    return out.array();
  }

  /** Gives a hasher the notes that its file has, and tells whether they are well-formed. */
  static boolean restore(KeyHasher hasher, int parts, ByteBuffer in) {
    List<String> names = new ArrayList<>();
    if (in.limit() % ALIGNMENT != 0 || (hasher.type() != null && in.limit() == 0)) {
      return false;
    }
    for (int word = 0; in.limit() > 0 && word < KeyNotes.DEPTH_WORDS; word++) {
      hasher.notes().addDepths(word, in.getLong());
    }
    for (int left = in.limit() > 0 ? in.getInt() : 0; left > 0; left--) {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      if (length < 0 || length > in.remaining()) {
        return false;
      }
      byte[] name = new byte[length];
      in.get(name);
      names.add(new String(name, UTF_8));
    }
    int regions = in.limit() == 0 ? 0 : in.remaining() < Integer.BYTES ? -1 : in.getInt();
    if (regions < 0 || regions > in.remaining() / Integer.BYTES) {
      return false;
    }
    for (; regions > 0; regions--) {
      hasher.notes().addRegion(in.getInt());
    }
    hasher.notes().setShape(parts == 0 ? null : new KeyShape(parts, names));
    return true;
  }
}

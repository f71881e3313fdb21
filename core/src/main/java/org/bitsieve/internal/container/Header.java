package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.InvalidFileException;

/** The fixed start of every container; docs/format.md gives the layout. */
record Header(
    KeyHasher hasher,
    long bodyBytes,
    int directoryBytes,
    int directoryChecksum,
    int parts,
    int notesBytes) {
  static final int BYTES = 48;

  /** Where its own checksum lies. */
  static final int CHECKSUM = BYTES - Integer.BYTES;

  static final int MAX_DIRECTORY_BYTES = 1 << 24;

  static final byte[] MAGIC = {(byte) 0x89, 'S', 'I', 'E', 'V', 'E', '\r', '\n'};
  private static final int VERSION = 1;
  private static final int TRIM = 1;
  private static final int IGNORE_CASE = 2;
  private static final int NUMERIC = 4;
  private static final int TYPE_SHIFT = 8;
  private static final int PARTS_SHIFT = 16;
  private static final int MAX_PARTS = 0xFFFF;

  /** By their numbers, from 1. */
  private static final List<AddressType> TYPES =
      List.of(AddressType.EMAIL, AddressType.DOMAIN, AddressType.IP);

  private static final long MAX_BODY_BYTES = 1L << 44;

  void write(ByteBuffer out) {
    out.put(MAGIC).putInt(VERSION);
    out.putInt(
        (hasher.trims() ? TRIM : 0)
            | (hasher.ignoresCase() ? IGNORE_CASE : 0)
            | (hasher.isNumeric() ? NUMERIC : 0)
            | (hasher.type() == null ? 0 : 1 + TYPES.indexOf(hasher.type())) << TYPE_SHIFT
            | (parts > MAX_PARTS ? 0 : parts) << PARTS_SHIFT);
    out.putLong(hasher.seed()).putLong(bodyBytes).putInt(directoryBytes).putInt(directoryChecksum);
    out.putInt(notesBytes).putInt(Chunks.checksum(out.slice(0, CHECKSUM)));
  }

  static boolean hasMagic(byte[] start) {
    int length = Math.min(start.length, MAGIC.length);
    return length > 0 && Arrays.equals(start, 0, length, MAGIC, 0, length);
  }

  /** Parses the first {@link #BYTES} of a file, or all of a shorter one. */
  static Header parse(String source, byte[] start) throws InvalidFileException {
    if (!hasMagic(start)) {
      throw start.length == 0
          ? new InvalidFileException(source, "the file is empty")
          : new InvalidFileException.NotBitsieve(source);
    }
    if (start.length < BYTES) {
      throw Chunks.damaged(source, "it is cut short");
    }
    ByteBuffer in = ByteBuffer.wrap(start).order(LITTLE_ENDIAN);
    if (Chunks.checksum(in.slice(0, CHECKSUM)) != in.getInt(CHECKSUM)) {
      throw Chunks.damaged(source, "its header fails its checksum");
    }
    int version = in.position(MAGIC.length).getInt();
    if (version != VERSION) {
      throw unknown(source, "format version " + Integer.toUnsignedString(version));
    }
    int options = in.getInt();
    int type = options >>> TYPE_SHIFT & 0xFF;
    int strange = options & (type > TYPES.size() ? 0xFFFF : 0xFF) & ~(TRIM | IGNORE_CASE | NUMERIC);
    if (strange != 0) {
      throw unknown(source, "key option 0x" + Integer.toHexString(strange));
    }
    KeyHasher hasher =
        KeyHasher.DEFAULT
            .withSeed(in.getLong())
            .withTrim((options & TRIM) != 0)
            .withIgnoreCase((options & IGNORE_CASE) != 0)
            .withNumeric((options & NUMERIC) != 0)
            .withType(type == 0 ? null : TYPES.get(type - 1))
            .withOwnNotes();
    Header header =
        new Header(
            hasher, in.getLong(), in.getInt(), in.getInt(), options >>> PARTS_SHIFT, in.getInt());
    if (!header.isPossible()) {
      throw Chunks.damaged(source, "its header gives impossible lengths");
    }
    return header;
  }

  private boolean isPossible() {
    return notesBytes >= 0
        && directoryBytes > notesBytes
        && directoryBytes <= MAX_DIRECTORY_BYTES
        && bodyBytes >= BYTES + directoryBytes
        && bodyBytes <= MAX_BODY_BYTES
        && (bodyBytes | directoryBytes) % Long.BYTES == 0;
  }

  static InvalidFileException unknown(String source, String what) {
    return new InvalidFileException(
        source, what + " is unknown to this release; use a newer Bitsieve");
  }
}

package org.bitsieve.server.keyspace;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bitsieve.server.resp.Blobs;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Filters;
import org.jspecify.annotations.Nullable;

/**
 * A filter that LOADCHUNK has begun. It answers nothing until its last chunk is in, and holds only
 * what has arrived. Chunks may come in any order, and again.
 */
public final class Restore extends Entry {
  private static final int PART_BYTES = 256;

  @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
  private record Part(long iterator, byte[] chunk, DumpFormat.Piece piece) {
    int length() {
      return piece.bytes().remaining();
    }

    long heapBytes() {
      return PART_BYTES + Filters.heapCost(chunk.length);
    }

    long end() {
      return piece.offset() + length();
    }

    InputStream stream() {
      return new ByteArrayInputStream(chunk, piece.bytes().position(), length());
    }
  }

  private final Family family;
  private final byte[] header;
  private final DumpFormat format;
  private final NavigableMap<Long, Part> parts = new TreeMap<>();
  private long received;
  private long heapBytes;

  public Restore(Family family, byte[] header) {
    this.family = family;
    this.header = header;
    format = DumpFormat.of(family, header);
  }

  public static Restore read(DataInputStream in) throws IOException {
    Restore restore = new Restore(Family.read(in), Blobs.read(in, Limits.BYTES));
    for (int count = Blobs.count(in, Integer.MAX_VALUE); count > 0; count--) {
      restore.keep(restore.check(in.readLong(), Blobs.read(in, Limits.BYTES)));
    }
    return restore;
  }

  @Override
  void writeContent(DataOutputStream out) throws IOException {
    out.writeByte(family.code);
    Blobs.write(out, header);
    out.writeInt(parts.size());
    for (Part part : parts.values()) {
      out.writeLong(part.iterator);
      Blobs.write(out, part.chunk);
    }
  }

  /** Takes a chunk, and returns the filter if that was the last. If it throws, nothing changed. */
  public @Nullable FilterEntry take(long iterator, byte[] chunk, Keyspace keys, long seed) {
    Part part = check(iterator, chunk);
    if (parts.containsKey(part.piece.offset())) {
      return null;
    }
    if (received + part.length() < part.piece.total()) {
      keys.budget.admit(part.heapBytes());
      keep(part);
      return null;
    }
    List<InputStream> streams =
        Stream.concat(parts.values().stream(), Stream.of(part))
            .sorted(Comparator.comparingLong(Part::end))
            .map(Part::stream)
            .toList();
    try (DataInputStream in =
        new DataInputStream(new SequenceInputStream(Collections.enumeration(streams)))) {
      FilterEntry whole = format.decode(in, keys, seed);
      if (whole.family() != family || in.read() >= 0) {
        throw new IllegalArgumentException("the chunks do not fit their header");
      }
      return whole;
    } catch (IOException e) {
      throw new IllegalArgumentException("the chunks do not make a filter", e);
    }
  }

  private Part check(long iterator, byte[] chunk) {
    Part part = new Part(iterator, chunk, format.place(iterator, chunk));
    DumpFormat.Piece piece = part.piece;
    if (part.length() == 0
        || piece.offset() < 0
        || piece.offset() >= piece.total()
        || part.length() > piece.total() - piece.offset()) {
      throw new IllegalArgumentException("the chunk lies outside the filter");
    }
    DumpFormat.Piece other = parts.isEmpty() ? piece : parts.firstEntry().getValue().piece;
    Map.Entry<Long, Part> before = parts.lowerEntry(part.end());
    boolean overlaps = before != null && before.getValue().end() > piece.offset();
    if (other.dump() != piece.dump()
        || other.total() != piece.total()
        || (overlaps && !requireNonNull(before).getValue().piece.equals(piece))) {
      throw new IllegalArgumentException("the chunk is of another dump");
    }
    return part;
  }

  private void keep(Part part) {
    if (parts.put(part.piece.offset(), part) == null) {
      received += part.length();
      heapBytes += part.heapBytes();
    }
  }

  public long announcedBytes() {
    return format.announcedBytes();
  }

  @Override
  public Family family() {
    return family;
  }

  @Override
  Size measure() {
    return new Size(
        header.length + heapBytes, header.length + received + (long) PART_BYTES * parts.size());
  }

  @Override
  public FilterEntry whole() {
    throw new RespException(
        "ERR this filter is only half restored; send its other chunks, or DEL it");
  }
}

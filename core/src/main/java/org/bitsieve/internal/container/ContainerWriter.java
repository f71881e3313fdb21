package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.store.Workspace;

/** Writes a tree of sections as one file, in a single pass. */
public final class ContainerWriter {
  private final OutputStream out;
  private final ByteBuffer chunk;
  private final ByteBuffer checksums;
  private long position;

  private ContainerWriter(OutputStream out, long bodyBytes) {
    this.out = out;
    chunk = ByteBuffer.allocate((int) Math.min(bodyBytes, Chunks.CHUNK_BYTES)).order(LITTLE_ENDIAN);
    checksums = ByteBuffer.allocate(Chunks.count(bodyBytes) * Integer.BYTES).order(LITTLE_ENDIAN);
  }

  /** Returns the size of the file that {@link #write} would make. */
  public static long size(KeyHasher hasher, Section root) {
    int notesBytes = StoredNotes.of(hasher).length;
    return Chunks.fileBytes(Directory.layOut(Directory.flatten(root), notesBytes).bodyBytes());
  }

  /** The same for keys that have no notes. */
  public static long size(Section root) {
    return size(KeyHasher.DEFAULT, root);
  }

  /**
   * Writes a table whose writers the caller has locked out, and unlocks them as early as it can. If
   * the workspace has room for a copy, that is at once, and the first writer makes the copy.
   */
  public static void writeLocked(
      KeyHasher hasher,
      Supplier<Section> table,
      Workspace workspace,
      Runnable unlock,
      OutputStream out)
      throws IOException {
    List<Words> pinned = List.of();
    try {
      Section root = table.get();
      List<Words> all = Directory.flatten(root).stream().map(Section::words).toList();
      long length =
          all.stream().filter(words -> !words.isReadOnly()).mapToLong(Words::length).sum();
      if (Words.fitsHeap(2 * length, workspace)) {
        pinned = all;
        pinned.forEach(words -> words.pin(1));
        unlock.run();
      }
      write(hasher, root, out);
    } finally {
      if (pinned.isEmpty()) {
        unlock.run();
      }
      pinned.forEach(words -> words.pin(-1));
    }
  }

  /** Each word is read once, so the checksums hold even while other threads set bits. */
  public static void write(KeyHasher hasher, Section root, OutputStream out) throws IOException {
    List<Section> sections = Directory.flatten(root);
    byte[] notes = StoredNotes.of(hasher);
    Directory directory = Directory.layOut(sections, notes.length);
    byte[] entries = directory.toBytes(notes);
    KeyShape shape = hasher.shape();
    ByteBuffer start = ByteBuffer.allocate(Header.BYTES + entries.length).order(LITTLE_ENDIAN);
    int checksum = Chunks.checksum(ByteBuffer.wrap(entries));
    new Header(
            hasher,
            directory.bodyBytes(),
            entries.length,
            checksum,
            shape == null ? 0 : shape.parts(),
            notes.length)
        .write(start);
    start.put(entries).flip();

    ContainerWriter writer = new ContainerWriter(out, directory.bodyBytes());
    while (start.hasRemaining()) {
      writer.put(start.getLong());
    }
    for (int i = 0; i < sections.size(); i++) {
      while (writer.position < directory.entries().get(i).offset()) {
        writer.put(0);
      }
      writer.put(sections.get(i).content());
    }
    writer.flushChunk();
    out.write(writer.checksums.array());
    out.flush();
  }

  private void put(long word) throws IOException {
    chunk.putLong(word);
    advance(Long.BYTES);
  }

  private void put(Content words) throws IOException {
    for (long from = 0; from < words.length(); ) {
      int count = (int) Math.min(words.length() - from, chunk.remaining() / Long.BYTES);
      words.stream(from, chunk.limit(chunk.position() + count * Long.BYTES));
      chunk.limit(chunk.capacity());
      advance(count * Long.BYTES);
      from += count;
    }
  }

  private void advance(int bytes) throws IOException {
    position += bytes;
    if (!chunk.hasRemaining()) {
      flushChunk();
    }
  }

  private void flushChunk() throws IOException {
    if (chunk.position() > 0) {
      out.write(chunk.array(), 0, chunk.position());
      checksums.putInt(Chunks.checksum(chunk.flip()));
      chunk.clear();
    }
  }
}

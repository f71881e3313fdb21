package org.bitsieve.internal.container;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Reads a file of either version: one container, or {@link Parts}. */
final class ContainerReader {
  private static final int HEAD_READS = 3;

  /** One way to get at the words of a container in a regular file. */
  interface Opener {
    /** The stream is just past the directory. The position is 0 unless the container is a part. */
    Container open(Start start, InputStream rest, long position) throws IOException;
  }

  private record Part(Container container, long end) {}

  private interface PartAt {
    @Nullable Part read(long gap) throws IOException;
  }

  private final String source;
  private final Head head;
  private final IdentityHashMap<Section, Long> gaps = new IdentityHashMap<>();
  private final List<SavedFile> mapped = new ArrayList<>();

  /** The parts that are in use cannot take more than this, unless they overlap. */
  private long bytesLeft;

  private ContainerReader(String source, Head head) {
    this.source = source;
    this.head = head;
    bytesLeft = head.top();
  }

  static Container read(String source, FileChannel file, Opener opener) throws IOException {
    InputStream in = Channels.newInputStream(file);
    byte[] first = in.readNBytes(Header.BYTES);
    if (!Head.starts(first)) {
      Start start = new Start(source, first, in);
      checkLength(source, file.size(), start.length());
      return opener.open(start, in, 0);
    }
    ContainerReader reader = new ContainerReader(source, readHead(source, file, first));
    long end = reader.head.end();
    checkLength(source, Math.min(file.size(), end), end);
    file.position(end);
    checkEnd(source, in.read(), /* hasParts= */ true);
    Opener whole = (start, rest, position) -> start.readRest(rest, true, Workspace.defaults());
    return reader.join(
        gap -> {
          file.position(gap);
          return reader.readPart(in, gap, gap == reader.head.top() ? whole : opener);
        });
  }

  /** A read that overlaps a writer's commit may see some of the old head and some of the new. */
  private static Head readHead(String source, FileChannel file, byte[] first) throws IOException {
    for (int reads = 1; ; reads++) {
      try {
        return Head.parse(source, first);
      } catch (InvalidFileException e) {
        if (reads == HEAD_READS) {
          throw e;
        }
        LockSupport.parkNanos(1_000_000);
        Chunks.fill(source, file, ByteBuffer.wrap(first), 0);
      }
    }
  }

  /** Reads no byte past the file's end. The stream's length is -1 if it is unknown. */
  static Container read(String source, InputStream in, long length, Workspace workspace)
      throws IOException {
    byte[] first = in.readNBytes(Header.BYTES);
    if (!Head.starts(first)) {
      Start start = new Start(source, first, in);
      checkLength(source, length < 0 ? start.length() : length, start.length());
      return start.readRest(in, length >= 0, workspace);
    }
    ContainerReader reader = new ContainerReader(source, Head.parse(source, first));
    Opener loader = loader(false, workspace);
    Map<Long, Part> parts = new HashMap<>();
    for (long gap = Head.BYTES; gap < reader.head.end(); ) {
      Part part = reader.readPart(in, gap, loader);
      parts.put(gap, part);
      gap = part.end;
    }
    return reader.join(parts::get);
  }

  /** Returns an opener that copies a file's containers into one workspace. */
  static Opener loader(boolean lengthChecked, Workspace workspace) {
    long[] used = {0};
    return (start, rest, position) -> {
      // A mapped temporary file for each small part would take more than the part does.
      Workspace left = start.isOneChunk() ? workspace : workspace.without(used[0]);
      used[0] += start.length();
      return start.readRest(rest, lengthChecked, left);
    };
  }

  private Part readPart(InputStream in, long gap, Opener opener) throws IOException {
    long position = Head.afterGap(gap);
    byte[] zeros = in.readNBytes((int) (position - gap));
    byte[] first = in.readNBytes(Header.BYTES);
    if (first.length < Header.BYTES) {
      throw Chunks.damaged(source, "it is cut short");
    }
    check(Arrays.equals(zeros, new byte[zeros.length]) && Header.hasMagic(first));
    Start start = new Start(source, first, in);
    check(start.length() <= head.end() - position);
    return new Part(opener.open(start, in, position), position + start.length());
  }

  private Container join(PartAt parts) throws IOException {
    Part top = parts.read(head.top());
    if (top == null || top.end != head.end()) {
      throw misplaced();
    }
    Section root = resolve(top.container.root(), parts);
    return new Container(source, top.container.hasher(), root, mapped, new Parts(gaps, head.end()));
  }

  private Section resolve(Section section, PartAt parts) throws IOException {
    if (!section.type().equals(Parts.TYPE)) {
      List<Section> children = new ArrayList<>();
      for (Section child : section.children()) {
        children.add(resolve(child, parts));
      }
      return section.withChildren(children);
    }
    long gap = section.params().size() == 1 ? section.params().get(0) : -1;
    Part part = gap >= Head.BYTES && gap < head.top() ? parts.read(gap) : null;
    if (part == null || (bytesLeft -= part.end - gap) < 0) {
      throw misplaced();
    }
    gaps.put(part.container.root(), gap);
    mapped.addAll(part.container.mapped());
    return Parts.of(part.container.root());
  }

  private void check(boolean isInPlace) throws InvalidFileException {
    if (!isInPlace) {
      throw misplaced();
    }
  }

  private InvalidFileException misplaced() {
    return Chunks.damaged(source, "its parts are not where it says");
  }

  /** Takes the byte after a file, or -1. Only an append that is not complete may follow it. */
  static void checkEnd(String source, int next, boolean hasParts) throws InvalidFileException {
    if (next > 0 || (next == 0 && !hasParts)) {
      throw Chunks.damaged(source, "it is too long: more bytes follow its end");
    }
  }

  private static void checkLength(String source, long actual, long expected)
      throws InvalidFileException {
    if (actual != expected) {
      throw Chunks.damaged(
          source,
          String.format(
              Locale.ROOT,
              "it is %s: %,d bytes instead of %,d",
              actual < expected ? "cut short" : "too long",
              actual,
              expected));
    }
  }
}

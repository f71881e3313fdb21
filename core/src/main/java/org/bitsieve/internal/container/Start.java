package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.bitsieve.store.Workspace;

/** A container's header and directory, checked. */
final class Start {
  final String source;
  final Header header;
  final Directory directory;
  final byte[] bytes;

  /** Reads on after a container's first {@link Header#BYTES}. */
  Start(String source, byte[] first, InputStream in) throws IOException {
    this.source = source;
    header = Header.parse(source, first);
    byte[] entries = in.readNBytes(header.directoryBytes());
    directory = Directory.parse(source, header, entries);
    bytes = ByteBuffer.allocate(first.length + entries.length).put(first).put(entries).array();
  }

  /** Returns the container's length, with its checksums. */
  long length() {
    return Chunks.fileBytes(header.bodyBytes());
  }

  int headerChecksum() {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(Header.CHECKSUM);
  }

  String type() {
    return directory.entries().get(0).type();
  }

  boolean isOneChunk() {
    return header.bodyBytes() <= Chunks.CHUNK_BYTES;
  }

  /** Copies the rest of the container into the workspace, verified. */
  Container readRest(InputStream in, boolean lengthChecked, Workspace workspace)
      throws IOException {
    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(bytes), in);
    BodyReader body = new BodyReader(source, whole, header.bodyBytes(), lengthChecked, workspace);
    try {
      Section root = directory.toTree(body);
      body.verify();
      return container(root, List.of());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  Container container(Section root, List<SavedFile> mapped) {
    return new Container(source, header.hasher(), root, mapped, Parts.NONE);
  }
}

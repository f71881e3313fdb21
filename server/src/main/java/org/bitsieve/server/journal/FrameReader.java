package org.bitsieve.server.journal;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.bitsieve.server.resp.Blobs;
import org.bitsieve.store.InvalidFileException;

/**
 * The payloads of a journal's frames, as one stream. It ends at a last frame that a crash may have
 * torn, and throws IllegalArgumentException at any other that is not sound.
 */
public final class FrameReader extends InputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  private final FileChannel file;
  private final long size;
  private final DataInputStream in;
  final Frames frames;

  /** Every frame before this place is known to have been synced. */
  private final long settled;

  private ByteBuffer payload = ByteBuffer.allocate(0);
  private long end = Frames.HEADER_BYTES;
  private boolean ended;

  public FrameReader(String source, FileChannel file) throws IOException {
    this.file = file;
    size = file.size();
    in = streamAt(0);
    if (size < Frames.HEADER_BYTES || in.readLong() != Frames.MAGIC) {
      throw new InvalidFileException(source, "this is not a whole journal; restore it from a copy");
    }
    long version = in.readLong();
    frames = new Frames(version, in.readLong());
    settled = in.readLong();
    if (in.readLong() != frames.seal(version, settled)) {
      throw Frames.damaged(source, "its header fails its checksum");
    }
    if (version != Frames.FIRST_VERSION && version != Frames.VERSION) {
      throw new InvalidFileException(
          source,
          "format version " + version + " is unknown to this release; use a newer Bitsieve");
    }
  }

  /** Returns where the last frame that was read ends. */
  public long end() {
    return end;
  }

  @Override
  public int read() throws IOException {
    return fill() ? payload.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, payload.remaining());
    payload.get(bytes, offset, count);
    return count;
  }

  private boolean fill() throws IOException {
    while (!ended && !payload.hasRemaining()) {
      ended = !readFrame();
      if (ended && (end < settled || hasLaterFrame())) {
        throw new IllegalArgumentException("the record at byte " + end + " is changed or missing");
      }
    }
    return !ended;
  }

  private boolean readFrame() throws IOException {
    if (size - end < Frames.PREFIX_BYTES) {
      return false;
    }
    long word = in.readLong();
    long length = word >>> 32;
    long next = end + Frames.PREFIX_BYTES + length + Frames.padding(length);
    if (in.readLong() != frames.seal(end, word) || next > size || (int) length < 0) {
      return false;
    }
    byte[] bytes = new byte[(int) length];
    in.readFully(bytes);
    in.skipNBytes(Frames.padding(length));
    if (Blobs.lengthAndChecksum(ByteBuffer.wrap(bytes)) != word) {
      return false;
    }
    payload = ByteBuffer.wrap(bytes);
    end = next;
    return true;
  }

  /** A frame is written only after the one before is synced, so only the last frame can be torn. */
  private boolean hasLaterFrame() throws IOException {
    long position = end + Frames.PREFIX_BYTES;
    if (size - position < Frames.PREFIX_BYTES) {
      return false;
    }
    DataInputStream rest = streamAt(position);
    for (long word = rest.readLong();
        size - position >= Frames.PREFIX_BYTES;
        position += Long.BYTES) {
      long seal = rest.readLong();
      if (seal != 0 && seal == frames.seal(position, word)) {
        return true;
      }
      word = seal;
    }
    return false;
  }

  private DataInputStream streamAt(long position) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(Channels.newInputStream(file.position(position)), BUFFER_BYTES));
  }
}

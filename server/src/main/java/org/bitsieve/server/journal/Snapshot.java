package org.bitsieve.server.journal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.store.InvalidFileException;

/** The start of a journal, which holds every key as it was at one moment; and the replay of it. */
public final class Snapshot {
  private static final int END = 'S';
  private static final int FRAME_BYTES = 1 << 20;

  private Snapshot() {}

  /**
   * Writes a whole journal with an empty log, and returns its length. Nothing may change the keys
   * meanwhile.
   */
  public static long write(Keyspace keys, Frames frames, OutputStream file) throws IOException {
    file.write(frames.header(0).array());
    Framing framing = new Framing(frames, file);
    try (DataOutputStream out = new DataOutputStream(framing)) {
      for (Map.Entry<Name, Entry> key : keys.all().entrySet()) {
        Change.put(key.getKey(), key.getValue()).write(out);
      }
      out.writeByte(END);
    }
    return framing.position;
  }

  /** Applies a snapshot and the log that follows it. */
  public static void replay(String source, InputStream records, Keyspace keys) throws IOException {
    DataInputStream in = new DataInputStream(records);
    try {
      for (int tag; (tag = in.readUnsignedByte()) != END; ) {
        Change.read(tag, in, keys).apply(keys);
      }
      for (int tag; (tag = in.read()) >= 0; ) {
        Change.read(tag, in, keys).apply(keys);
      }
    } catch (EOFException e) {
      throw Frames.damaged(source, "it is cut short");
    } catch (InvalidFileException
        | IllegalArgumentException
        | IllegalStateException
        | RespException e) {
      throw Frames.damaged(source, String.valueOf(e.getMessage()));
    } finally {
      keys.clock.run();
    }
    // A replay does not meter the copies of an item.
    keys.all().values().stream()
        .filter(entry -> entry.family() == Family.CUCKOO)
        .forEach(keys::remeasure);
  }

  private static final class Framing extends OutputStream {
    private final ByteBuf frame = Frames.open(Unpooled.buffer());
    private final Frames frames;
    private final OutputStream file;
    private long position = Frames.HEADER_BYTES;

    Framing(Frames frames, OutputStream file) {
      this.frames = frames;
      this.file = file;
    }

    @Override
    public void write(int b) {
      frame.writeByte(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (frame.writerIndex() >= FRAME_BYTES) {
        emit();
      }
      frame.writeBytes(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      emit();
    }

    private void emit() throws IOException {
      int length = frames.close(frame, position).readableBytes();
      frame.getBytes(0, file, length);
      position += length;
      Frames.open(frame);
    }
  }
}

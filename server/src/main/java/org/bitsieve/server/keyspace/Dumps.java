package org.bitsieve.server.keyspace;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Disk;

/**
 * The SCANDUMPs under way. Each reads from a copy in a scratch file, so it is of one moment however
 * the filter changes, and its iterator names it, so any connection may go on with it. For the
 * writer alone.
 */
public final class Dumps implements Closeable {
  private static final int CHUNK_BYTES = 8 << 20;
  private static final int INDEX_BITS = 20;
  private static final int LAST = (1 << INDEX_BITS) - 1;
  private static final int MAX_OPEN = 16;
  private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private record Copy(FileChannel file, long bytes, long lastUse) {}

  private final Path tempDir;
  private final Map<Long, Copy> open = new LinkedHashMap<>();

  public Dumps(Path tempDir) {
    this.tempDir = tempDir;
  }

  /** Replies with the chunk at an iterator, or returns false if the dump has no more. */
  public boolean reply(FilterEntry entry, long iterator, Replies out) throws IOException {
    if (iterator == 0) {
      pair(1, OwnDump.header(entry.family()), out);
    } else if (iterator == 1) {
      reply(begin(entry), 0, out);
    } else if (iterator <= LAST || (iterator & LAST) == LAST) {
      return false;
    } else {
      reply(iterator >>> INDEX_BITS, iterator & LAST, out);
    }
    return true;
  }

  private long begin(FilterEntry entry) throws IOException {
    if (open.size() == MAX_OPEN) {
      drop(open.keySet().iterator().next());
    }
    FileChannel file = Disk.scratchFile(tempDir);
    try {
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      entry.writeContent(out);
      out.flush();
      // With the index it stays below 2^53, which every client reads exactly.
      long id = ThreadLocalRandom.current().nextLong(1, 1L << 32);
      open.put(id, new Copy(file, file.size(), System.nanoTime()));
      return id;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private void reply(long id, long index, Replies out) throws IOException {
    Copy copy = open.get(id);
    long offset = index * CHUNK_BYTES;
    if (copy == null || offset >= copy.bytes) {
      throw new RespException("ERR this dump has lapsed; start it again from 0");
    }
    byte[] piece = new byte[(int) Math.min(CHUNK_BYTES, copy.bytes - offset)];
    new DataInputStream(Channels.newInputStream(copy.file.position(offset))).readFully(piece);
    boolean last = offset + CHUNK_BYTES >= copy.bytes;
    byte[] chunk = OwnDump.chunk(id, offset, copy.bytes, piece);
    pair((id << INDEX_BITS) | (last ? LAST : index + 1), chunk, out);
    if (last) {
      drop(id);
    } else {
      // The map's order is that of last use.
      open.remove(id);
      open.put(id, new Copy(copy.file, copy.bytes, System.nanoTime()));
    }
  }

  private static void pair(long iterator, byte[] chunk, Replies out) {
    out.array(2);
    out.integer(iterator);
    out.bulk(chunk);
  }

  public void dropIdle() throws IOException {
    for (Map.Entry<Long, Copy> dump : List.copyOf(open.entrySet())) {
      if (System.nanoTime() - dump.getValue().lastUse > IDLE_NANOS) {
        drop(dump.getKey());
      }
    }
  }

  private void drop(long id) throws IOException {
    requireNonNull(open.remove(id)).file.close();
  }

  @Override
  public void close() throws IOException {
    for (long id : List.copyOf(open.keySet())) {
      drop(id);
    }
  }
}

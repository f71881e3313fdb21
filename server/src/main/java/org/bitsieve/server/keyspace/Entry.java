package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** What a name of the server's own holds. */
public abstract sealed class Entry permits FilterEntry, Restore {
  public static final long NEVER = Long.MAX_VALUE;

  /** When it expires, in milliseconds since 1970. */
  public volatile long deadline = NEVER;

  /** What it takes of the heap, and what its content takes in a snapshot. */
  public record Size(long heap, long stored) {}

  /** As last measured, which is what the keyspace has counted. */
  public volatile Size size = new Size(0, 0);

  /** Differs after each change, and from that of every other entry. Never 0. */
  volatile long version;

  public abstract Family family();

  abstract Size measure();

  abstract void writeContent(DataOutputStream out) throws IOException;

  /** Returns the filter, or refuses if it is not all here. */
  public abstract FilterEntry whole();

  public final void write(DataOutputStream out) throws IOException {
    out.writeLong(deadline);
    out.writeBoolean(this instanceof FilterEntry);
    writeContent(out);
  }

  public static Entry read(DataInputStream in, Keyspace keys) throws IOException {
    long deadline = in.readLong();
    Entry entry = in.readBoolean() ? FilterEntry.read(in, keys) : Restore.read(in);
    entry.deadline = deadline;
    return entry;
  }
}

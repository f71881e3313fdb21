package org.bitsieve.server.journal;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.keyspace.Restore;
import org.bitsieve.server.resp.Blobs;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Name;

/**
 * One record of the journal. It holds what a command decided, not the command, so a replay does not
 * depend on limits or on the time. A change that throws has changed nothing.
 */
@SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
public sealed interface Change {
  void apply(Keyspace keys);

  /** Writes its tag and its fields. */
  void write(DataOutputStream out) throws IOException;

  /** Reads the fields that follow a tag. */
  static Change read(int tag, DataInputStream in, Keyspace keys) throws IOException {
    return switch (tag) {
      case 'P' -> new Put(Name.read(in), Entry.read(in, keys));
      case 'T' -> new Time(in.readLong());
      case 'N' -> new Create(Name.read(in), FilterConfig.read(in), 0, !keys.firstVersion);
      case 'K' -> new Create(Name.read(in), FilterConfig.read(in), in.readLong(), true);
      case 'A' -> Add.read(in);
      case 'R' -> new Remove(Name.read(in), in.readLong());
      case 'M' -> Merge.read(in);
      case 'H' -> new Header(Name.read(in), Family.read(in), Blobs.read(in, Limits.BYTES));
      case 'L' -> new Chunk(Name.read(in), in.readLong(), Blobs.read(in, Limits.BYTES), 0);
      case 'J' ->
          new Chunk(Name.read(in), in.readLong(), Blobs.read(in, Limits.BYTES), in.readLong());
      case 'D' -> new Delete(Name.read(in));
      case 'V' -> new Rename(Name.read(in), Name.read(in));
      case 'E' -> new Expire(Name.read(in), in.readLong());
      case 'C' -> new Copy(Name.read(in), Name.read(in));
      case 'B' -> new FlushDatabase(Blobs.count(in, Name.DATABASES - 1));
      case 'F' -> new Flush();
      default -> throw new IllegalArgumentException("a record is of an unknown type");
    };
  }

  private static DataOutputStream begin(DataOutputStream out, char tag, Name name)
      throws IOException {
    out.writeByte(tag);
    name.write(out);
    return out;
  }

  /** A snapshot is one of these for each key. */
  record Put(Name name, Entry entry) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.put(name, entry);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      entry.write(begin(out, 'P', name));
    }
  }

  /** When the changes after it were made. Only a replay applies it. */
  record Time(long millis) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.clock.standAt(millis);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      out.writeByte('T');
      out.writeLong(millis);
    }
  }

  /** Only the log of release 0.1 has a filter that does not rotate its hashes. */
  record Create(Name name, FilterConfig config, long seed, boolean rotates) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.budget.admit(Keyspace.overhead(name));
      keys.create(name, config, config.create(keys, seed, rotates));
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      config.write(begin(out, 'K', name));
      out.writeLong(seed);
    }
  }

  /** Lists items that tested present too, since in a filter of another size they might not. */
  record Add(Name name, long[] hashes, int count) implements Change {
    private static Add read(DataInputStream in) throws IOException {
      Name name = Name.read(in);
      long[] hashes = new long[Blobs.count(in, Limits.ARGUMENTS)];
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = in.readLong();
      }
      return new Add(name, hashes, hashes.length);
    }

    @Override
    public void apply(Keyspace keys) {
      FilterEntry entry = keys.named(name).whole();
      for (int i = 0; i < count; i++) {
        entry.replayAdd(hashes[i], keys.clock);
      }
      if (keys.budget.hasAdmitted()) {
        keys.remeasure(entry);
      }
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'A', name).writeInt(count);
      for (int i = 0; i < count; i++) {
        out.writeLong(hashes[i]);
      }
    }
  }

  record Remove(Name name, long hash) implements Change {
    @Override
    public void apply(Keyspace keys) {
      FilterEntry entry = keys.named(name).whole();
      entry.remove(hash);
      keys.remeasure(entry);
      keys.touch(entry);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'R', name).writeLong(hash);
    }
  }

  /** Stores the union of the parts under the name. An existing key is itself the first part. */
  record Merge(Name name, List<Name> parts) implements Change {
    private static Merge read(DataInputStream in) throws IOException {
      Name name = Name.read(in);
      List<Name> parts = new ArrayList<>(List.of(Name.read(in)));
      for (int more = Blobs.count(in, Limits.ARGUMENTS); more > 0; more--) {
        parts.add(Name.read(in));
      }
      return new Merge(name, parts);
    }

    @Override
    public void apply(Keyspace keys) {
      keys.budget.admit(Keyspace.overhead(name));
      Entry union = FilterEntry.union(parts.stream().map(p -> keys.named(p).whole()).toList());
      keys.logWork += parts.stream().mapToLong(p -> keys.named(p).size.stored()).sum();
      if (parts.get(0).equals(name)) {
        keys.replace(name, keys.named(name), union);
      } else {
        keys.put(name, union);
      }
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      parts.get(0).write(begin(out, 'M', name));
      out.writeInt(parts.size() - 1);
      for (Name part : parts.subList(1, parts.size())) {
        part.write(out);
      }
    }
  }

  /** Begins a restore. */
  record Header(Name name, Family family, byte[] header) implements Change {
    @Override
    public void apply(Keyspace keys) {
      Restore restore = new Restore(family, header);
      keys.budget.admit(Keyspace.overhead(name) + header.length + restore.announcedBytes());
      keys.put(name, restore);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'H', name).writeByte(family.code);
      Blobs.write(out, header);
    }
  }

  /** The seed is for the filter that takes the new items of a RedisBloom dump. */
  record Chunk(Name name, long iterator, byte[] bytes, long seed) implements Change {
    @Override
    public void apply(Keyspace keys) {
      if (!(keys.named(name) instanceof Restore restore)) {
        throw new IllegalArgumentException("a chunk is for a filter that is whole");
      }
      FilterEntry whole = restore.take(iterator, bytes, keys, seed);
      if (whole == null) {
        keys.remeasure(restore);
        keys.touch(restore);
      } else {
        keys.replace(name, restore, whole);
      }
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'J', name).writeLong(iterator);
      Blobs.write(out, bytes);
      out.writeLong(seed);
    }
  }

  record Delete(Name name) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.remove(name);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'D', name);
    }
  }

  record Rename(Name from, Name to) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.rename(from, to);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      to.write(begin(out, 'V', from));
    }
  }

  record Copy(Name from, Name to) implements Change {
    @Override
    public void apply(Keyspace keys) {
      FilterEntry source = keys.named(from).whole();
      // Some of its tables are shared until they change, and are not metered then.
      keys.budget.require(Keyspace.overhead(to) + source.size.heap());
      keys.put(to, source.copy());
      keys.logWork += source.size.stored();
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      to.write(begin(out, 'C', from));
    }
  }

  record Expire(Name name, long deadline) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.expire(name, deadline);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      begin(out, 'E', name).writeLong(deadline);
    }
  }

  record FlushDatabase(int database) implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.clear(database);
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      out.writeByte('B');
      out.writeInt(database);
    }
  }

  record Flush() implements Change {
    @Override
    public void apply(Keyspace keys) {
      keys.clear();
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
      out.writeByte('F');
    }
  }
}

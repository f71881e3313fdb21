package org.bitsieve.server.journal;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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
public interface Change {
  void apply(Keyspace keys);

  /** Writes its tag and its fields. */
  void write(DataOutputStream out) throws IOException;

  /** Reads the fields that follow a tag. */
  static Change read(int tag, DataInputStream in, Keyspace keys) throws IOException {
    return switch (tag) {
      case 'P' -> put(Name.read(in), Entry.read(in, keys));
      case 'T' -> new Time(in.readLong());
      case 'N' -> create(Name.read(in), FilterConfig.read(in), 0, !keys.firstVersion);
      case 'K' -> create(Name.read(in), FilterConfig.read(in), in.readLong(), true);
      case 'A' -> Add.read(in);
      case 'R' -> remove(Name.read(in), in.readLong());
      case 'M' -> merge(Name.read(in), readParts(in));
      case 'H' -> header(Name.read(in), Family.read(in), Blobs.read(in, Limits.BYTES));
      case 'L' -> chunk(Name.read(in), in.readLong(), Blobs.read(in, Limits.BYTES), 0);
      case 'J' -> chunk(Name.read(in), in.readLong(), Blobs.read(in, Limits.BYTES), in.readLong());
      case 'D' -> delete(Name.read(in));
      case 'V' -> rename(Name.read(in), Name.read(in));
      case 'E' -> expire(Name.read(in), in.readLong());
      case 'C' -> copy(Name.read(in), Name.read(in));
      case 'B' -> flush(Blobs.count(in, Name.DATABASES - 1));
      case 'F' -> flushAll();
      default -> throw new IllegalArgumentException("a record is of an unknown type");
    };
  }

  /** Writes one stored field. */
  interface Field {
    void write(DataOutputStream out) throws IOException;
  }

  private static Field number(long value) {
    return out -> out.writeLong(value);
  }

  private static Field blob(byte[] bytes) {
    return out -> Blobs.write(out, bytes);
  }

  /** {@link Add} and {@link Time} are written out instead, so that an add allocates no lambda. */
  private static Change of(char tag, Consumer<Keyspace> effect, Field... fields) {
    return new Change() {
      @Override
      public void apply(Keyspace keys) {
        effect.accept(keys);
      }

      @Override
      public void write(DataOutputStream out) throws IOException {
        out.writeByte(tag);
        for (Field field : fields) {
          field.write(out);
        }
      }
    };
  }

  /** A snapshot is one of these for each key. */
  static Change put(Name name, Entry entry) {
    return of('P', keys -> keys.put(name, entry), name::write, entry::write);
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
  static Change create(Name name, FilterConfig config, long seed, boolean rotates) {
    Consumer<Keyspace> effect =
        keys -> {
          keys.budget.admit(Keyspace.overhead(name));
          keys.create(name, config, config.create(keys, seed, rotates));
        };
    return of('K', effect, name::write, config::write, number(seed));
  }

  /** Lists items that tested present too, since in a filter of another size they might not. */
  @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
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
      out.writeByte('A');
      name.write(out);
      out.writeInt(count);
      for (int i = 0; i < count; i++) {
        out.writeLong(hashes[i]);
      }
    }
  }

  static Change remove(Name name, long hash) {
    Consumer<Keyspace> effect =
        keys -> {
          FilterEntry entry = keys.named(name).whole();
          entry.remove(hash);
          keys.remeasure(entry);
          keys.touch(entry);
        };
    return of('R', effect, name::write, number(hash));
  }

  /** Stores the union of the parts under the name. An existing key is itself the first part. */
  static Change merge(Name name, List<Name> parts) {
    Consumer<Keyspace> effect =
        keys -> {
          keys.budget.admit(Keyspace.overhead(name));
          Entry union = FilterEntry.union(parts.stream().map(p -> keys.named(p).whole()).toList());
          keys.logWork += parts.stream().mapToLong(p -> keys.named(p).size.stored()).sum();
          if (parts.get(0).equals(name)) {
            keys.replace(name, keys.named(name), union);
          } else {
            keys.put(name, union);
          }
        };
    return of('M', effect, name::write, out -> writeParts(parts, out));
  }

  private static void writeParts(List<Name> parts, DataOutputStream out) throws IOException {
    parts.get(0).write(out);
    out.writeInt(parts.size() - 1);
    for (Name part : parts.subList(1, parts.size())) {
      part.write(out);
    }
  }

  private static List<Name> readParts(DataInputStream in) throws IOException {
    List<Name> parts = new ArrayList<>(List.of(Name.read(in)));
    for (int more = Blobs.count(in, Limits.ARGUMENTS); more > 0; more--) {
      parts.add(Name.read(in));
    }
    return parts;
  }

  /** Begins a restore. */
  static Change header(Name name, Family family, byte[] header) {
    Consumer<Keyspace> effect =
        keys -> {
          Restore restore = new Restore(family, header);
          keys.budget.admit(Keyspace.overhead(name) + header.length + restore.announcedBytes());
          keys.put(name, restore);
        };
    return of('H', effect, name::write, out -> out.writeByte(family.code), blob(header));
  }

  /** The seed is for the filter that takes the new items of a RedisBloom dump. */
  static Change chunk(Name name, long iterator, byte[] bytes, long seed) {
    Consumer<Keyspace> effect =
        keys -> {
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
        };
    return of('J', effect, name::write, number(iterator), blob(bytes), number(seed));
  }

  static Change delete(Name name) {
    return of('D', keys -> keys.remove(name), name::write);
  }

  static Change rename(Name from, Name to) {
    return of('V', keys -> keys.rename(from, to), from::write, to::write);
  }

  static Change copy(Name from, Name to) {
    Consumer<Keyspace> effect =
        keys -> {
          FilterEntry source = keys.named(from).whole();
          // Some of its tables are shared until they change, and are not metered then.
          keys.budget.require(Keyspace.overhead(to) + source.size.heap());
          keys.put(to, source.copy());
          keys.logWork += source.size.stored();
        };
    return of('C', effect, from::write, to::write);
  }

  static Change expire(Name name, long deadline) {
    return of('E', keys -> keys.expire(name, deadline), name::write, number(deadline));
  }

  static Change flush(int database) {
    return of('B', keys -> keys.clear(database), out -> out.writeInt(database));
  }

  static Change flushAll() {
    return of('F', Keyspace::clear);
  }
}

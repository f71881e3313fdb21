package org.bitsieve.cli.sets;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.input.Chunk;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;

/** Prints the rows whose keys a filter lacks, and adds those keys to it. */
final class NewRows implements Delivery.State {
  private final MutableHashFilter seen;
  private final DedupeJob job;

  /**
   * Whether a filter that expires counts from a key's last row, and not from its last printed one.
   */
  private final boolean renews;

  private long printed;

  NewRows(MutableHashFilter seen, DedupeJob job) {
    this.seen = seen;
    this.job = job;
    renews = job.repeatAfter() == null;
  }

  /** Saves the filter too, if there is a file for it. Returns how many rows it printed. */
  long run(@Nullable OutputFile file) throws IOException {
    Delivery delivery = new Delivery(this, job, file);
    // Without a direct destination the filter is saved only if every row is delivered, so a key may
    // enter it before its row.
    return delivery.run(file != null && job.isDirect() ? () -> deliverAll(delivery) : this::print);
  }

  private long print() throws IOException {
    job.source()
        .read(
            this::hashesOf,
            (chunk, hashes) -> {
              boolean[] isNew = new boolean[chunk.keys().size()];
              if (!renews) {
                addAbsent(chunk.keys(), isNew);
              } else if (hashes.length < isNew.length) {
                seen.add(chunk.keys(), isNew);
              } else {
                seen.addHashes(hashes, hashes.length, isNew);
              }
              for (int i = 0; i < isNew.length; i++) {
                if (isNew[i] || hasNoKey(chunk, i)) {
                  ByteSlices rows = chunk.rows();
                  job.to().print("", rows.data(), rows.offset(i), rows.length(i));
                  printed++;
                }
              }
            });
    return printed;
  }

  private void addAbsent(ByteSlices keys, boolean[] isNew) {
    boolean[] present = new boolean[keys.size()];
    Keys.findAsAdded(seen, keys, present);
    ByteSlices absent = new ByteSlices(keys.data());
    for (int i = 0; i < present.length; i++) {
      if (!present[i]) {
        absent.add(keys.offset(i), keys.length(i));
      }
    }
    boolean[] added = new boolean[absent.size()];
    seen.add(absent, added);
    for (int i = 0, next = 0; i < present.length; i++) {
      isNew[i] = !present[i] && added[next++];
    }
  }

  /** Runs on all cores. An email's text may have several addresses, and so no one hash. */
  private long[] hashesOf(Chunk chunk) {
    long[] hashes =
        new long[!renews || seen.hasher().type() == AddressType.EMAIL ? 0 : chunk.keys().size()];
    seen.hasher().hash(chunk.keys(), 0, hashes.length, hashes);
    return hashes;
  }

  private boolean hasNoKey(Chunk chunk, int row) {
    return job.emptyKeyIsNull() && chunk.keys().length(row) == 0;
  }

  private long deliverAll(Delivery delivery) throws IOException {
    job.source().read(chunk -> chunk, (chunk, same) -> deliver(chunk, delivery));
    return printed;
  }

  private void deliver(Chunk chunk, Delivery delivery) throws IOException {
    ByteSlices keys = chunk.keys();
    ByteSlices rows = chunk.rows();
    boolean[] present = new boolean[keys.size()];
    Keys.findAsAdded(seen, keys, present);
    ByteSlices normal = seen.hasher().normalize(keys);
    Set<Long> inChunk = new HashSet<>();
    for (int i = 0; i < present.length; i++) {
      if (hasNoKey(chunk, i)
          || (!present[i]
              && inChunk.add(
                  KeyHasher.DEFAULT.hash(normal.data(), normal.offset(i), normal.length(i))))) {
        delivery.print(rows.data(), rows.offset(i), rows.length(i));
        printed++;
      }
      if (renews || !present[i]) {
        delivery.remember(keys.data(), keys.offset(i), keys.length(i));
      }
    }
    delivery.deliver();
  }

  @Override
  public void add(ByteSlices keys) {
    seen.add(keys, new boolean[keys.size()]);
  }

  @Override
  public void write(OutputFile file) throws IOException {
    seen.writeTo(file.output());
  }
}

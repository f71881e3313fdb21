package org.bitsieve.guard;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** Runs one rebuild. */
final class Loader implements Consumer<Object> {
  private static final int BATCH_KEYS = 4096;
  private static final SecureRandom SEEDS = new SecureRandom();

  private final Settings settings;
  private final GuardStore.Rebuild rebuild;
  private final int[] ends = new int[BATCH_KEYS + 1];
  private byte[] data = new byte[1 << 16];
  private int count;

  /** Set if a batch failed, in case the source swallows the exception and carries on. */
  private boolean broken;

  private Loader(Settings settings, GuardStore.Rebuild rebuild) {
    this.settings = settings;
    this.rebuild = rebuild;
  }

  /** Rebuilds with room for twice the keys. Returns false if another instance is rebuilding. */
  static boolean rebuild(Settings settings, long keysLastSeen) throws Exception {
    for (int attempt = 0; ; attempt++) {
      int doublings = 2 * attempt;
      // Databases pad and ignore trailing spaces, and trimming can only cost a false positive.
      KeyHasher hasher = KeyHasher.DEFAULT.withTrim(true).withSeed(SEEDS.nextLong());
      try {
        Optional<GuardStore.Rebuild> begun =
            settings
                .store()
                .tryRebuild(
                    () -> capacity(settings, keysLastSeen) << doublings, settings.fpp(), hasher);
        if (begun.isEmpty()) {
          return false;
        }
        try (GuardStore.Rebuild rebuild = begun.get()) {
          Loader loader = new Loader(settings, rebuild);
          settings.source().forEach(loader);
          loader.flush();
          rebuild.commit();
          return true;
        }
      } catch (FilterFullException tooSmall) {
        // Only the source could have told how many keys there are; try with more room.
      }
    }
  }

  private static long capacity(Settings settings, long keysLastSeen) throws Exception {
    long estimate = settings.source().estimate();
    return Math.max(
        Math.max(1000, settings.expectedKeys()), 2 * (estimate > 0 ? estimate : keysLastSeen));
  }

  @Override
  public synchronized void accept(Object key) {
    boolean wasBroken = broken;
    broken = true;
    byte[] bytes = settings.bytes(key);
    if (bytes.length > data.length - ends[count]) {
      data = Arrays.copyOf(data, 2 * (ends[count] + bytes.length));
    }
    System.arraycopy(bytes, 0, data, ends[count], bytes.length);
    ends[count + 1] = ends[count] + bytes.length;
    if (++count == BATCH_KEYS) {
      send();
    }
    broken = wasBroken;
  }

  private synchronized void flush() {
    if (broken) {
      throw new IllegalStateException("the source of keys went on after a key could not be added");
    }
    send();
  }

  private void send() {
    ByteSlices keys = new ByteSlices(data);
    for (int i = 0; i < count; i++) {
      keys.add(ends[i], ends[i + 1] - ends[i]);
    }
    count = 0;
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the guard was closed");
    }
    rebuild.add(keys);
  }
}

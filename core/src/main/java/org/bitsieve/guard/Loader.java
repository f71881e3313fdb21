package org.bitsieve.guard;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** Runs one rebuild. */
final class Loader implements Consumer<Object> {
  private static final SecureRandom SEEDS = new SecureRandom();

  private final GuardSettings settings;
  private final GuardStore.Rebuild rebuild;
  private final List<byte[]> batch = new ArrayList<>();

  /** Kept because the source may swallow it, or wrap it in an exception of its own. */
  private @Nullable Exception failure;

  private Loader(GuardSettings settings, GuardStore.Rebuild rebuild) {
    this.settings = settings;
    this.rebuild = rebuild;
  }

  /** Rebuilds with capacity for twice the keys. */
  static void rebuild(
      GuardSettings settings, GuardStore.Handle store, long keysLastSeen, boolean requested)
      throws Exception {
    for (int attempt = 0; ; attempt++) {
      int doublings = 2 * attempt;
      // Databases pad and ignore trailing spaces, and trimming can only cost a false positive.
      KeyHasher hasher = KeyHasher.DEFAULT.withTrim(true).withSeed(SEEDS.nextLong());
      try (GuardStore.Rebuild rebuild =
          store.beginRebuild(
              () -> capacity(settings, keysLastSeen) << doublings,
              settings.fpp(),
              hasher,
              requested)) {
        new Loader(settings, rebuild).load();
        rebuild.commit();
        return;
      } catch (FilterFullException tooSmall) {
        // Only the source could have told how many keys there are; try a larger filter.
      }
    }
  }

  private static long capacity(GuardSettings settings, long keysLastSeen) throws Exception {
    // The last filter also counted pinned keys, and each form of a key.
    long keys = Math.max(settings.source().estimate(), keysLastSeen);
    return Math.max(Math.max(1000, settings.expectedKeys()), 2 * keys);
  }

  private void load() throws Exception {
    try {
      if (rebuild.mayLackPins()) {
        settings.source().forEachUncommitted(this);
      }
      settings.source().forEach(this);
    } catch (Exception e) {
      throwIfFailed();
      throw e;
    }
    throwIfFailed();
    send();
  }

  private synchronized void throwIfFailed() throws Exception {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public synchronized void accept(Object key) {
    try {
      batch.addAll(settings.storedForms(key));
      if (batch.size() >= KeyBatches.MAX_KEYS) {
        send();
      }
    } catch (Postponed | RuntimeException e) {
      failure = e;
      throw new IllegalStateException("the guard's rebuild has stopped", e);
    }
  }

  private synchronized void send() throws Postponed {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the guard was closed");
    }
    rebuild.add(batch);
    batch.clear();
  }
}

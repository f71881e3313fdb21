package org.bitsieve.internal.filter;

import java.time.Duration;
import java.time.InstantSource;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** What a filter is asked to be. Its fields are set only on a fresh {@link #copy}. */
public final class Settings {
  /** The lowest and the highest key. */
  public record Range(long min, long max) {}

  public @Nullable Long keys;
  public double fpp = 0.01;
  public KeyHasher hasher = KeyHasher.DEFAULT;
  public Workspace workspace = Workspace.defaults();
  public @Nullable Range range;

  public boolean grows;

  public @Nullable Duration ttl;
  public @Nullable Duration lateness;
  public InstantSource clock = InstantSource.system();

  public Settings copy() {
    Settings copy = new Settings();
    copy.keys = keys;
    copy.fpp = fpp;
    copy.hasher = hasher;
    copy.workspace = workspace;
    copy.range = range;
    copy.grows = grows;
    copy.ttl = ttl;
    copy.lateness = lateness;
    copy.clock = clock;
    return copy;
  }

  public long keys() {
    return required(keys, "the number of keys");
  }

  public Range range() {
    return required(range, "a range");
  }

  public Duration ttl() {
    return required(ttl, "a time to live");
  }

  private static <T> T required(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalStateException("this kind of filter needs " + what);
    }
    return value;
  }
}

package org.bitsieve.guard;

import java.time.Duration;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** What a guard was built with. */
record Settings(
    KeySource source,
    GuardStore store,
    double fpp,
    double fppLimit,
    long expectedKeys,
    @Nullable Duration schedule,
    Duration quietTime) {
  byte[] bytes(Object key) {
    return Key.of(key instanceof CharSequence text ? source.normalize(text.toString()) : key);
  }
}

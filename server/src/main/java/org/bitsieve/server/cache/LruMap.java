package org.bitsieve.server.cache;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A map that drops its least recently used values to stay within a size. Not thread-safe. */
public final class LruMap<K, V> {
  private final Map<K, V> map = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final long maxBytes;
  private final ToLongFunction<V> size;
  private long bytes;

  public LruMap(long maxBytes, ToLongFunction<V> size) {
    this.maxBytes = maxBytes;
    this.size = size;
  }

  public @Nullable V get(K key) {
    return map.get(key);
  }

  public Collection<V> values() {
    return map.values();
  }

  /** Tells whether it dropped a value to make room. */
  public boolean put(K key, V value) {
    V old = map.put(key, value);
    bytes += size.applyAsLong(value) - (old == null ? 0 : size.applyAsLong(old));
    boolean drops = bytes > maxBytes;
    for (var oldest = map.values().iterator(); bytes > maxBytes; oldest.remove()) {
      bytes -= size.applyAsLong(oldest.next());
    }
    return drops;
  }

  /** Tells whether it removed any. */
  public boolean removeIf(BiPredicate<K, V> unwanted) {
    boolean any = map.entrySet().removeIf(entry -> unwanted.test(entry.getKey(), entry.getValue()));
    bytes = map.values().stream().mapToLong(size).sum();
    return any;
  }
}

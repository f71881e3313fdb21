package org.bitsieve.filter;

import java.io.Serializable;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.bitsieve.key.Key;

/**
 * A view of a filter that takes objects in place of keys; see {@link Filter#keyedBy}. It is
 * serializable if its filter is.
 */
public sealed class KeyedFilter<T> implements Predicate<T>, Serializable {
  private static final long serialVersionUID = 1;

  private final Filter filter;
  private final KeyFunction<? super T> key;

  KeyedFilter(Filter filter, KeyFunction<? super T> key) {
    this.filter = filter;
    this.key = key;
  }

  /**
   * For Bitsieve's own classes.
   *
   * @hidden
   */
  protected final KeyFunction<? super T> keyFunction() {
    return key;
  }

  /**
   * For Bitsieve's own classes.
   *
   * @hidden
   */
  protected final byte[] keyOf(T object) {
    return bytes(key.keyOf(object));
  }

  private static byte[] bytes(Object key) {
    return key instanceof byte[] raw ? raw : Key.of(key);
  }

  /** Returns the filter that holds the keys. */
  public Filter filter() {
    return filter;
  }

  /** Returns false if the object's key is surely absent. */
  public final boolean mightContain(T object) {
    Object value = key.keyOf(object);
    return value instanceof Long id
        ? filter.mightContain((long) id)
        : filter.mightContain(bytes(value));
  }

  /** Does what {@link #mightContain} does. */
  @Override
  public final boolean test(T object) {
    return mightContain(object);
  }

  /** The view of a {@link MutableFilter}. */
  public static non-sealed class Mutable<T> extends KeyedFilter<T> {
    private static final long serialVersionUID = 1;

    /**
     * For Bitsieve's own classes.
     *
     * @hidden
     */
    protected Mutable(MutableFilter filter, KeyFunction<? super T> key) {
      super(filter, key);
    }

    @Override
    public MutableFilter filter() {
      return (MutableFilter) super.filter();
    }

    /** Adds the object's key, and tells whether it was new. */
    public final boolean add(T object) {
      return filter().add(keyOf(object));
    }

    /** Adds the objects' keys, and returns how many were new. */
    public final long addAll(Iterable<? extends T> objects) {
      Iterable<byte[]> keys =
          () -> StreamSupport.stream(objects.spliterator(), false).map(this::keyOf).iterator();
      return filter().addAll(keys);
    }
  }

  /** The view of a {@link RemovableFilter}. */
  public static final class Removable<T> extends Mutable<T> {
    private static final long serialVersionUID = 1;

    Removable(RemovableFilter filter, KeyFunction<? super T> key) {
      super(filter, key);
    }

    @Override
    public RemovableFilter filter() {
      return (RemovableFilter) super.filter();
    }

    /** Removes the object's key, and tells whether it may have been present. */
    public boolean remove(T object) {
      return filter().remove(keyOf(object));
    }
  }
}

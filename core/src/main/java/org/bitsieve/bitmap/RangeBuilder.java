package org.bitsieve.bitmap;

import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.keys.Integers;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;

/** Fills a dense bitmap whose range is known, with no sorting and no temporary file. */
final class RangeBuilder implements Bitmap.Builder {
  private final OneUse use = new OneUse();
  private final DenseBitmap set;

  RangeBuilder(DenseBitmap set) {
    this.set = set;
  }

  @Override
  public void add(ByteSlices keys) {
    add(Integers.parse(keys));
  }

  @Override
  public void add(long[] keys) {
    use.check();
    long min = set.min();
    long max = set.max();
    for (int i = 0; i < keys.length; i++) {
      if (keys[i] < min || keys[i] > max) {
        throw new InvalidKeyException(
            keys[i] + " is outside the range " + min + ".." + max + "; widen it", i);
      }
    }
    set.add(keys, new boolean[keys.length]);
  }

  @Override
  public void addAll(Bitmap members) {
    use.check();
    set.or(members);
  }

  @Override
  public Bitmap finish() {
    use.finish();
    return set;
  }

  @Override
  public void close() {
    use.close();
  }
}

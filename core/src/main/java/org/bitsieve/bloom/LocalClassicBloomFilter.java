package org.bitsieve.bloom;

import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Section;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link ClassicBloomFilter}. */
final class LocalClassicBloomFilter extends FixedBloomFilter implements ClassicBloomFilter {
  LocalClassicBloomFilter(BitTable table, KeyHasher hasher, Workspace workspace) {
    super(table, hasher, workspace);
  }

  static LocalClassicBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    BitTable table = BitTable.restore(section, Shape.CLASSIC, workspace);
    return new LocalClassicBloomFilter(table, hasher, workspace);
  }

  @Override
  public LocalClassicBloomFilter copy() {
    return new LocalClassicBloomFilter(table.copy(), hasher(), workspace());
  }

  @Override
  public String kind() {
    return Shape.CLASSIC;
  }
}

package org.bitsieve.composite;

import java.util.List;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.growing.FixedTable;

/**
 * The Bloom table of a scalable filter. It places keys by the top bits of their hashes, so keys
 * that come sorted by hash would overfill it a region at a time. It therefore rotates each hash
 * first.
 */
record RotatedTable(BitTable bits, int rotation) implements FixedTable {
  @Override
  public boolean contains(long hash) {
    return bits.contains(Long.rotateLeft(hash, rotation));
  }

  @Override
  public void contains(Batch batch) {
    batch.rotate(rotation);
    bits.contains(batch);
    batch.rotate(-rotation);
  }

  @Override
  public Outcome add(long hash) {
    return bits.add(Long.rotateLeft(hash, rotation));
  }

  @Override
  public int add(Batch batch) {
    batch.rotate(rotation);
    int taken = bits.add(batch);
    batch.rotate(-rotation);
    return taken;
  }

  @Override
  public long maxKeysForSortedInsert() {
    return bits.maxKeysForSortedInsert();
  }

  @Override
  public Health health() {
    double keys = bits.keys();
    Shape shape = bits.shape();
    return new Health(
        Math.round(keys),
        shape.capacity(),
        bits.words().heapBytes(),
        shape.fpp(),
        shape.rate(keys));
  }

  @Override
  public List<Section> sections(boolean outline) {
    return List.of(bits.section());
  }

  @Override
  public RotatedTable copy() {
    return new RotatedTable(bits.copy(), rotation);
  }
}

package org.bitsieve.internal.growing;

import java.util.Arrays;
import java.util.List;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;

/** The layers by which release 0.1 grew, oldest first, as one table. New keys go into the last. */
record OldLayers(List<FixedTable> layers) implements FixedTable {
  /*
   * Removing a key can take the fingerprint of another that looks the same. Keys that look the same in
   * one layer do so in all older ones, so a removal takes the newest match: its own lies there or below.
   */
  @Override
  public boolean contains(long hash) {
    for (int i = layers.size() - 1; i >= 0; i--) {
      if (layers.get(i).contains(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void contains(Batch batch) {
    Arrays.fill(batch.answers, false);
    for (FixedTable layer : layers) {
      layer.contains(batch.select(false));
      batch.takeSelectedAnswers();
    }
  }

  @Override
  public Outcome add(long hash) {
    int layer = 0;
    while (layer < layers.size() - 1 && !layers.get(layer).contains(hash)) {
      layer++;
    }
    return layers.get(layer).add(hash);
  }

  /** Leaves every hash to {@link #add(long)}. */
  @Override
  public int add(Batch batch) {
    return 0;
  }

  @Override
  public void remove(long hash) {
    layers.stream()
        .filter(layer -> layer.contains(hash))
        .reduce((older, newer) -> newer)
        .orElseThrow()
        .remove(hash);
  }

  @Override
  public long count(long hash) {
    return layers.stream().mapToLong(layer -> layer.count(hash)).sum();
  }

  @Override
  public long maxKeysForSortedInsert() {
    return 0;
  }

  @Override
  public Health health() {
    return layers.stream().map(FixedTable::health).reduce(GrowingTable::sum).orElseThrow();
  }

  @Override
  public List<Section> sections(boolean outline) {
    return layers.stream().flatMap(layer -> layer.sections(outline).stream()).toList();
  }

  @Override
  public OldLayers copy() {
    return new OldLayers(layers.stream().map(FixedTable::copy).toList());
  }
}

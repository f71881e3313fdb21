package org.bitsieve.composite;

import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.FilterContract;

class ShardedFilterTest extends FilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.SHARDED);
  }
}

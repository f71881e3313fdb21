package org.bitsieve.cuckoo;

import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MultisetContract;
import org.bitsieve.filter.MutableFilterContract;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The contracts again, on filters that must grow several times to hold their keys. */
class GrowingCuckooFilterTest extends MutableFilterContract implements MultisetContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.CUCKOO).withGrowth();
  }

  @Override
  protected long capacityForRacing(long keys) {
    return keys / 7;
  }

  @Override
  public RemovableFilter multiset(long keys, double fpp) {
    return CuckooFilter.create(1 + keys / 50, fpp, 2, KeyHasher.DEFAULT, Workspace.defaults());
  }
}

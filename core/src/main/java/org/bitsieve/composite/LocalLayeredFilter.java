package org.bitsieve.composite;

import java.util.List;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.AbstractMutableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link LayeredFilter}. */
final class LocalLayeredFilter extends AbstractMutableHashFilter implements LayeredFilter {
  /*
   * The layers' rates multiply only if they are independent, so the top remixes the hash. The lower
   * layer takes it as it is, so that keys in hash order fill it a region at a time.
   */
  static final String NAME = "layered";
  private static final double TOP_RATE = 0.09;
  private static final int TOP_DRAW = -2;

  private final Object writer = new Object();
  private final BitTable top;
  private final BitTable lower;
  private final double fpp;

  private LocalLayeredFilter(
      BitTable top, BitTable lower, double fpp, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.top = top;
    this.lower = lower;
    this.fpp = fpp;
  }

  static LocalLayeredFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    Shape fine = lowerShape(capacity, fpp);
    BitTable top = BitTable.empty(Sizing.part(capacity, TOP_RATE), workspace);
    BitTable lower = BitTable.empty(fine, below(top, workspace));
    return new LocalLayeredFilter(top, lower, fpp, hasher, workspace);
  }

  private static Shape lowerShape(long capacity, double fpp) {
    return Sizing.part(capacity, Math.min(Rates.budget(capacity, fpp) / TOP_RATE, 0.9 * TOP_RATE));
  }

  private static Workspace below(BitTable top, Workspace workspace) {
    return workspace.without(top.words().length() * Long.BYTES);
  }

  static Plan plan(long capacity, double fpp) {
    Shape lower = lowerShape(capacity, fpp);
    Shape top = Sizing.part(capacity, TOP_RATE);
    double keys = (double) capacity;
    return new Plan(
        NAME,
        capacity,
        fpp,
        top.rate(keys) * lower.rate(keys) + Rates.floor(keys),
        top.layout().bits() + lower.layout().bits(),
        ContainerWriter.size(section(top.plannedSection(), lower.plannedSection(), fpp)),
        top.layout().hashes() + lower.layout().hashes(),
        top.plan().reads() + lower.plan().reads());
  }

  static LocalLayeredFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    section.expect(NAME, 1).check(section.children().size() == 2, "number of layers");
    BitTable top = BitTable.restore(section.child(0), Shape.BLOCKED, workspace);
    BitTable lower = BitTable.restore(section.child(1), Shape.BLOCKED, below(top, workspace));
    return new LocalLayeredFilter(top, lower, section.rate(0), hasher, workspace);
  }

  @Override
  public LocalLayeredFilter copy() {
    return new LocalLayeredFilter(top.copy(), lower.copy(), fpp, hasher(), workspace());
  }

  private static long remix(long hash) {
    return Mix.draw(hash, TOP_DRAW);
  }

  private static Batch remixed(Batch batch) {
    Batch all = batch.selectAll();
    for (int i = 0; i < all.count; i++) {
      all.hashes[i] = remix(all.hashes[i]);
    }
    return all;
  }

  @Override
  public boolean mightContainHash(long hash) {
    return top.contains(remix(hash)) && lower.contains(hash);
  }

  @Override
  protected void lookUp(Batch batch) {
    top.contains(remixed(batch));
    batch.takeSelectedAnswers();
    lower.contains(batch.select(true));
    batch.takeSelectedAnswers();
  }

  @Override
  public boolean addHash(long hash) {
    synchronized (writer) {
      if (!top.contains(remix(hash)) && !top.fits(1)) {
        throw new FilterFullException(top.shape().capacity());
      }
      top.copyToWorkspace();
      boolean isNew = lower.add(hash).isNew(lower.shape().capacity());
      return top.add(remix(hash)) == Outcome.NEW || isNew;
    }
  }

  @Override
  protected int insert(Batch batch) {
    synchronized (writer) {
      if (!top.fits(batch.count) || !lower.fits(batch.count)) {
        return 0;
      }
      top.copyToWorkspace();
      lower.add(batch);
      Batch above = remixed(batch);
      top.add(above);
      for (int i = 0; i < batch.count; i++) {
        batch.answers[i] |= above.answers[i];
      }
      return batch.count;
    }
  }

  @Override
  protected long maxKeysForSortedInsert() {
    return lower.maxKeysForSortedInsert();
  }

  @Override
  public void merge(Filter other) {
    LocalLayeredFilter theirs = Mismatch.sameKind(this, other, LocalLayeredFilter.class);
    Mismatch.check("rate", fpp, theirs.fpp);
    top.shape().checkSame(theirs.top.shape());
    lower.shape().checkSame(theirs.lower.shape());
    // The top is copied so that what is found to fit is what is merged.
    BitTable theirTop = theirs.top.copy();
    synchronized (writer) {
      if (!top.fits(theirTop) || !lower.merge(theirs.lower) || !top.merge(theirTop)) {
        throw new FilterFullException(top.shape().capacity());
      }
    }
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  protected Health tableHealth() {
    double keys = lower.keys();
    double rate = top.shape().rate(top.keys()) * lower.shape().rate(keys) + Rates.floor(keys);
    return new Health(
        Math.round(keys), lower.shape().capacity(), ContainerWriter.size(section()), fpp, rate);
  }

  @Override
  protected Section section() {
    return section(top.section(), lower.section(), fpp);
  }

  private static Section section(Section top, Section lower, double fpp) {
    return Section.of(NAME, List.of(top, lower), Double.doubleToLongBits(fpp));
  }
}

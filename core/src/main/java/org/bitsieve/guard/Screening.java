package org.bitsieve.guard;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.bitsieve.guard.Judge.Verdict;

/** Which of some keys a guard lets through; see {@link CacheGuard#screen}. */
public final class Screening {
  private final Judge judge;
  private final List<?> keys;
  private final Verdict[] verdicts;

  Screening(Judge judge, List<?> keys, Verdict[] verdicts) {
    this.judge = judge;
    this.keys = keys;
    this.verdicts = verdicts;
  }

  /** Tells whether the key at this index must be looked up. If not, it surely does not exist. */
  public boolean passes(int index) {
    return verdicts[index] != Verdict.DENIED;
  }

  /** Returns the number of keys that pass. */
  public int passed() {
    return (int) Arrays.stream(verdicts).filter(verdict -> verdict != Verdict.DENIED).count();
  }

  /**
   * Tells the guard, by their indexes, which of the keys that passed were found. Its audit and its
   * observed rate depend on this.
   *
   * @return true if the filter lacked one of them, so that the other keys should be looked up too
   */
  public boolean report(IntPredicate found) {
    return judge.review(keys, verdicts, found);
  }
}

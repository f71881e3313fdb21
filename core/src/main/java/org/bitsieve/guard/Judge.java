package org.bitsieve.guard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.IntPredicate;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** Decides which lookups run, and learns from what they find. Thread-safe. */
final class Judge {
  private static final int MAX_SUSPECTS = 256;

  enum Verdict {
    /** The filter lacks the key, and the lookup is denied. */
    DENIED,
    /** The filter lacks the key, but the lookup runs. */
    AUDITED,
    MAYBE,
    UNKNOWN
  }

  /** A key that the filter lacked, and whose row was then found. */
  private record Suspect(Object key, long foundAt, long rebuilds) {}

  private final KeySource source;
  private final GuardStore.Handle store;
  private final @Nullable FollowingStore lagging;
  private final GuardState state;
  private final Audit audit;
  private final Queue<Suspect> suspects = new ArrayBlockingQueue<>(MAX_SUSPECTS);

  Judge(KeySource source, GuardStore.Handle store, GuardState state, Audit audit) {
    this.source = source;
    this.store = store;
    this.state = state;
    this.audit = audit;
    lagging = store instanceof FollowingStore following ? following : null;
  }

  Verdict[] judge(List<?> keys) {
    if (!state.hasFilter() || keys.isEmpty()) {
      return unknown(keys.size());
    }
    Forms forms = new Forms(keys);
    try {
      Verdict[] verdicts = forms.ask();
      int denied = 0;
      for (int i = 0; i < verdicts.length; i++) {
        if (verdicts[i] == Verdict.DENIED) {
          boolean runs = state.isObserving() || audit.takes(forms.lastOf(i));
          verdicts[i] = runs ? Verdict.AUDITED : Verdict.DENIED;
          denied += runs ? 0 : 1;
        }
      }
      // A lookup that runs anyway needs no current filter.
      if (denied > 0 && lagging != null) {
        Verdict[] current = lagging.catchUp(denied, audit.isOn()) ? forms.ask() : null;
        for (int i = 0; i < verdicts.length; i++) {
          if (verdicts[i] == Verdict.DENIED) {
            verdicts[i] = current == null ? Verdict.AUDITED : current[i];
          }
        }
      }
      return verdicts;
    } catch (FilterUnavailableException e) {
      state.suspect(e);
      return unknown(keys.size());
    }
  }

  private static Verdict[] unknown(int count) {
    Verdict[] verdicts = new Verdict[count];
    Arrays.fill(verdicts, Verdict.UNKNOWN);
    return verdicts;
  }

  /** The forms of some keys. Each key's end at its place in {@code ends}. */
  private final class Forms {
    private final List<byte[]> all = new ArrayList<>();
    private final int[] ends;

    Forms(List<?> keys) {
      ends = new int[keys.size()];
      for (int i = 0; i < ends.length; i++) {
        all.addAll(source.forms(keys.get(i)));
        ends[i] = all.size();
      }
    }

    byte[] lastOf(int key) {
      return all.get(ends[key] - 1);
    }

    Verdict[] ask() {
      boolean[] present = store.mightContain(all);
      Verdict[] verdicts = unknown(ends.length);
      for (int i = 0, form = 0; i < ends.length; i++) {
        for (; form < ends[i]; form++) {
          verdicts[i] =
              present[form] || verdicts[i] == Verdict.MAYBE ? Verdict.MAYBE : Verdict.DENIED;
        }
      }
      return verdicts;
    }
  }

  /** Counts what the lookups found. Returns true if one found a key that the filter lacked. */
  boolean review(List<?> keys, Verdict[] verdicts, IntPredicate found) {
    boolean lacked = false;
    for (int i = 0; i < verdicts.length; i++) {
      if (verdicts[i] == Verdict.MAYBE && !found.test(i)) {
        state.falsePositives.increment();
      } else if (verdicts[i] == Verdict.AUDITED && !found.test(i)) {
        countAudit();
      } else if (verdicts[i] == Verdict.AUDITED) {
        lacked = true;
        // A few are enough to find a mistake.
        suspects.offer(new Suspect(keys.get(i), System.nanoTime(), state.rebuilds.sum()));
      }
    }
    if (lacked) {
      checkSuspects();
    }
    return lacked;
  }

  private void countAudit() {
    state.denied.increment();
    state.audited.increment();
  }

  /**
   * A suspect may only be new, so it is a mistake if the filter lacks it after it has caught up.
   */
  void checkSuspects() {
    for (Suspect next;
        (next = suspects.peek()) != null
            && (lagging == null || lagging.hasReadUpTo(next.foundAt)); ) {
      if (suspects.remove(next) && next.rebuilds == state.rebuilds.sum() && lacks(next.key)) {
        countAudit();
        state.mistake();
      }
    }
  }

  private boolean lacks(Object key) {
    try {
      return state.hasFilter() && new Forms(List.of(key)).ask()[0] == Verdict.DENIED;
    } catch (FilterUnavailableException e) {
      state.suspect(e);
      return false;
    }
  }
}

package org.bitsieve.internal.bloom;

import java.util.Arrays;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;

/**
 * Bits anywhere in the table. Each has a draw of its own: the usual {@code h1 + i * h2} makes keys
 * share all their bits too often for a small table to reach a low rate.
 */
record ClassicLayout(long words, int hashes) implements Layout {
  static final int MAX_HASHES = 64;

  @Override
  public long region(long hash) {
    return 0;
  }

  public long position(long hash, int probe) {
    return Mix.reduce(Mix.draw(hash, probe), bits());
  }

  @Override
  public boolean test(Words words, long hash) {
    if (!words.isVerified()) {
      return testChecked(words, hash);
    }
    // Only a clear bit can make a wrong "absent", so the last word that was read is the one to
    // check.
    long bit = 0;
    boolean found = true;
    for (int probe = 0; found && probe < hashes; probe++) {
      bit = position(hash, probe);
      found = Mix.isOdd(words.peek(bit >>> 6) >>> bit);
    }
    words.check(bit >>> 6);
    return found;
  }

  private boolean testChecked(Words words, long hash) {
    for (int probe = 0; probe < hashes; probe++) {
      long bit = position(hash, probe);
      if (!Mix.isOdd(words.get(bit >>> 6) >>> bit)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void contains(Words words, Batch batch) {
    Arrays.fill(batch.answers, true);
    for (int probe = 0; probe < hashes; probe++) {
      Batch alive = batch.select(true);
      fetch(words, alive, probe);
      for (int i = 0; i < alive.count; i++) {
        alive.answers[i] = Mix.isOdd(alive.first[i] >>> alive.second[i]);
      }
      batch.takeSelectedAnswers();
    }
  }

  @Override
  public void prefetch(Words words, Batch batch) {
    for (int probe = 0; probe < hashes; probe++) {
      fetch(words, batch, probe);
    }
  }

  private void fetch(Words words, Batch batch, int probe) {
    for (int i = 0; i < batch.count; i++) {
      batch.second[i] = position(batch.hashes[i], probe);
      batch.first[i] = batch.second[i] >>> 6;
    }
    words.gather(batch.first, batch.count, batch.first);
  }

  @Override
  public int set(Words words, long hash) {
    int added = 0;
    for (int probe = 0; probe < hashes; probe++) {
      long bit = position(hash, probe);
      added += words.setBit(bit >>> 6, bit);
    }
    return added;
  }
}

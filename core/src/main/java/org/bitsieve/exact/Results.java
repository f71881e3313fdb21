package org.bitsieve.exact;

import java.io.IOException;
import java.util.List;
import org.bitsieve.internal.disk.Run;

/** Selected rows on disk, in input order, waiting to be merged with those of other partitions. */
final class Results implements Pass.Output {
  private static final long END = Long.MAX_VALUE;

  private final Run run;
  private long place;

  Results(Run run) {
    this.run = run;
  }

  @Override
  public void select(long place, byte[] row, int offset, int length, long count)
      throws IOException {
    run.writeNumber(place - this.place);
    run.writeNumber(count);
    run.writeNumber(length);
    run.write(row, offset, length);
    this.place = place;
  }

  /** Hands on the rows of all the lists, by place. Only the row being handed on is in memory. */
  static void merge(List<Results> lists, Pass.Output output) throws IOException {
    int n = lists.size();
    // A tournament: node i holds the list that is first among its two children.
    long[] places = new long[n];
    int[] winners = new int[2 * n];
    for (int i = 0; i < n; i++) {
      places[i] = lists.get(i).after(0);
      winners[n + i] = i;
    }
    for (int node = n - 1; node > 0; node--) {
      play(winners, places, node);
    }
    byte[] row = new byte[256];
    for (int first = winners[1]; places[first] != END; first = winners[1]) {
      Results list = lists.get(first);
      long count = list.run.readNumber();
      int length = (int) list.run.readNumber();
      row = length > row.length ? new byte[length] : row;
      list.run.read(row, 0, length);
      output.select(places[first], row, 0, length, count);
      places[first] = list.after(places[first]);
      for (int node = (n + first) / 2; node > 0; node /= 2) {
        play(winners, places, node);
      }
    }
  }

  private static void play(int[] winners, long[] places, int node) {
    int left = winners[2 * node];
    int right = winners[2 * node + 1];
    // Arithmetic, as a branch here would be mispredicted half the time.
    int rightIsFirst = (int) ((places[right] - places[left]) >> 63);
    winners[node] = left ^ ((left ^ right) & rightIsFirst);
  }

  private long after(long previous) throws IOException {
    return run.hasNext() ? previous + run.readNumber() : END;
  }
}

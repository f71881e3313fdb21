package org.bitsieve.exact;

import java.io.IOException;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** A batch of keys from one input, each with its hash, its row and its place in the whole job. */
final class Records {
  private static final int READ_COUNT = 256;
  private static final int READ_BYTES = 1 << 15;

  ByteSlices keys;

  /** The same object as {@link #keys} when the keys are their own rows. */
  ByteSlices rows;

  long[] hashes;
  int input;

  /** Where the keys were found in a table that then had {@link #keysSeen} keys. */
  int[] entries;

  int keysSeen;

  private long firstPlace;
  private long[] places = {};

  Records(ByteSlices keys, ByteSlices rows, KeyHasher hasher) {
    this.keys = keys;
    this.rows = rows;
    hashes = new long[keys.size()];
    entries = new int[keys.size()];
    hasher.hash(keys, 0, keys.size(), hashes);
  }

  /** Returns the keys with the options applied; if there are none, the same object. */
  static ByteSlices normalized(ByteSlices keys, KeyHasher options) {
    return options.equals(KeyHasher.DEFAULT.withSeed(options.seed()))
        ? keys
        : options.normalize(keys);
  }

  void startAt(long place, int input) {
    this.firstPlace = place;
    this.input = input;
  }

  long place(int index) {
    return places.length == 0 ? firstPlace + index : places[index];
  }

  /** Appends a record to a run, given the place of the one before it there. */
  void write(int index, long previousPlace, Run run) throws IOException {
    run.writeNumber(2L * input + (rows == keys ? 0 : 1));
    run.writeNumber(place(index) - previousPlace);
    run.writeNumber(keys.length(index));
    run.write(keys.data(), keys.offset(index), keys.length(index));
    if (rows != keys) {
      run.writeNumber(rows.length(index));
      run.write(rows.data(), rows.offset(index), rows.length(index));
    }
  }

  interface Consumer {
    void accept(Records records) throws IOException;
  }

  /** Reads back what {@link #write} wrote, a batch at a time. */
  static void readAll(Run run, KeyHasher hasher, Consumer consumer) throws IOException {
    ByteSlices keys = new ByteSlices();
    ByteSlices rows = new ByteSlices();
    Records batch = new Records(keys, keys, hasher);
    batch.hashes = new long[READ_COUNT];
    batch.entries = new int[READ_COUNT];
    batch.places = new long[READ_COUNT];
    long place = 0;
    for (long kind = nextKind(run); kind >= 0; ) {
      long batchKind = kind;
      boolean hasRows = (kind & 1) != 0;
      keys.clear();
      rows.clear();
      for (long bytes = 0;
          kind == batchKind && keys.size() < READ_COUNT && bytes < READ_BYTES;
          kind = nextKind(run)) {
        place += run.readNumber();
        batch.places[keys.size()] = place;
        bytes += readSlice(run, keys) + (hasRows ? readSlice(run, rows) : 0L);
      }
      batch.rows = hasRows ? rows : keys;
      batch.input = (int) (batchKind / 2);
      hasher.hash(keys, 0, keys.size(), batch.hashes);
      consumer.accept(batch);
    }
  }

  private static int readSlice(Run run, ByteSlices into) throws IOException {
    int length = (int) run.readNumber();
    int offset = into.appendSpace(length);
    run.read(into.data(), offset, length);
    return length;
  }

  private static long nextKind(Run run) throws IOException {
    return run.hasNext() ? run.readNumber() : -1;
  }
}

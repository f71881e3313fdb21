package org.bitsieve.input;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** Applies the options that look into keys, whatever their format. Few reads need one. */
final class CheckedBatch extends RowBatch {
  /**
   * Those options.
   *
   * @param nulls the texts that are blank
   * @param partsAreKeys whether each part of a compound key is a key
   * @param splits whether a row then comes once for each
   */
  record Checks(
      Options options,
      boolean isCompound,
      List<byte[]> nulls,
      boolean partsAreKeys,
      boolean splits) {
    boolean areNeeded() {
      return !nulls.isEmpty() || (splits && isCompound) || skipsInvalid();
    }

    boolean skipsInvalid() {
      return options.skipsBadRows() && options.keyOptions().type() != null;
    }
  }

  private final RowBatch all;
  private final Checks checks;
  private int[] origins = new int[16];
  private @Nullable ByteSlices rows;

  CheckedBatch(RowBatch all, Checks checks) {
    this.all = all;
    this.checks = checks;
    layout = all.layout;
  }

  @Override
  public void parse() throws IOException {
    try {
      all.parse();
    } finally {
      rowsWithoutKey = all.rowsWithoutKey;
      badRows = all.badRows;
      ByteSlices found = all.keys();
      ByteSlices parts = new ByteSlices();
      ByteSlices kept = new ByteSlices();
      for (int i = 0; i < found.size(); i++) {
        parts.clear();
        if (checks.isCompound) {
          Key.appendFields(parts, found.data(), found.offset(i), found.length(i));
        } else {
          parts.append(found.data(), found.offset(i), found.length(i));
        }
        take(i, parts, kept);
      }
    }
  }

  /** A row is bad only if no part is left of its key, as one that is may match. */
  private void take(int row, ByteSlices parts, ByteSlices kept) {
    boolean hasInvalid = false;
    boolean hasKey = false;
    kept.reset(parts.data());
    for (int i = 0; i < parts.size(); i++) {
      boolean isBlank =
          isNull(parts, i)
              || checks.options.isEmpty(parts.data(), parts.offset(i), parts.length(i));
      boolean isInvalid = !isBlank && isInvalid(parts, i);
      kept.add(parts.offset(i), isBlank || isInvalid ? 0 : parts.length(i));
      hasInvalid |= isInvalid;
      hasKey |= kept.length(i) > 0;
    }
    if (!hasKey && hasInvalid) {
      badRows++;
    } else if (!hasKey) {
      rowsWithoutKey +=
          !checks.options.isEmpty(all.keys().data(), all.keys().offset(row), all.keys().length(row))
              ? 1
              : 0;
      if (checks.options.keepsRowsWithoutKey()) {
        keys.appendSpace(0);
        note(row);
      }
    } else if (checks.splits || kept.size() == 1) {
      for (int i = 0; i < kept.size(); i++) {
        if (kept.length(i) > 0) {
          keys.append(kept.data(), kept.offset(i), kept.length(i));
          note(row);
        }
      }
    } else {
      // A file does not store the null texts, so a compound key must be the same without them.
      Key.append(
          keys, checks.partsAreKeys ? kept : parts, IntStream.range(0, kept.size()).toArray());
      note(row);
    }
  }

  private boolean isNull(ByteSlices parts, int i) {
    for (byte[] text : checks.nulls) {
      if (Arrays.equals(
          parts.data(), parts.offset(i), parts.offset(i) + parts.length(i), text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }

  private boolean isInvalid(ByteSlices parts, int i) {
    try {
      if (checks.skipsInvalid()) {
        checks.options.keyOptions().normalize(parts.data(), parts.offset(i), parts.length(i));
      }
      return false;
    } catch (InvalidKeyException e) {
      return true;
    }
  }

  private void note(int row) {
    origins = keys.size() > origins.length ? Arrays.copyOf(origins, 2 * keys.size()) : origins;
    origins[keys.size() - 1] = row;
  }

  @Override
  public ByteSlices rows() {
    if (rows == null) {
      ByteSlices found = all.rows();
      rows = new ByteSlices(found.data());
      for (int i = 0; i < keys.size(); i++) {
        rows.add(found.offset(origins[i]), found.length(origins[i]));
      }
    }
    return rows;
  }

  @Override
  public ByteSlices allRows() {
    return all.allRows();
  }

  @Override
  public long lineCount() {
    return all.lineCount();
  }

  @Override
  public long lineOf(int row) {
    return all.lineOf(origins[row]);
  }

  @Override
  public void clear() {
    all.clear();
  }
}

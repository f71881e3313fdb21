package org.bitsieve.cli.sets;

import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.input.KeyReader;
import picocli.CommandLine.Option;

/** The line on stderr with which a command that selects rows ends. */
final class RowSummary {
  @Option(
      names = {"-q", "--quiet"},
      description = "Do not print the counts of rows on stderr.")
  boolean quiet;

  /** Rows that {@code --skip-bad} left out of the other inputs. */
  long badInOthers;

  /** {@code readsAll} says whether rows without a key were handed over too. */
  void print(Console console, Inputs source, boolean readsAll, long kept, String remark) {
    KeyReader.Counts counts = source.counts();
    long read = counts.rows() + counts.bad() + (readsAll ? 0 : counts.withoutKey());
    print(
        console,
        Text.format(
                "%s read, %,d kept, %,d dropped; %,d with no key",
                Text.count(read, "row"), kept, read - kept, counts.withoutKey())
            + (counts.bad() > 0 ? Text.format("; %,d skipped as bad", counts.bad()) : "")
            + (badInOthers > 0
                ? Text.format("; %,d skipped as bad in the other inputs", badInOthers)
                : "")
            + remark);
  }

  void print(Console console, String line) {
    if (!quiet) {
      console.note(line);
    }
  }
}

package org.bitsieve.cli.sets;

import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.input.KeyReader;
import picocli.CommandLine.Option;

/** The line on stderr with which a command that selects rows ends. */
final class RowSummary {
  @Option(
      names = {"-q", "--quiet"},
      description =
          "Do not print the counts of rows. Inputs that were read in part or matched nothing are still named.")
  boolean quiet;

  private final List<String> remarks = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  void remark(String text) {
    remarks.add(text);
  }

  /** Adds what is said even under {@code --quiet}. */
  void warn(String text) {
    remarks.add(text);
    warnings.add(text);
  }

  /** Says what was read of an input, and what was not. */
  void describe(Inputs source) {
    source.partsRead().forEach(source.isReadInPart() ? this::warn : this::remark);
    if (source.counts().bad() > 0) {
      warn(Text.format("%,d skipped as bad in %s", source.counts().bad(), source.name()));
    }
  }

  /** {@code readsAll} says whether rows without a key were handed over too. */
  void print(Console console, Inputs source, boolean readsAll, long kept) {
    KeyReader.Counts counts = source.counts();
    long read = counts.rows() + counts.bad() + (readsAll ? 0 : counts.withoutKey());
    describe(source);
    print(
        console,
        Text.format(
            "%s read, %,d kept, %,d dropped; %,d with no key",
            Text.count(read, "row"), kept, read - kept, counts.withoutKey()));
  }

  void print(Console console, String counts) {
    remarks.add(0, counts);
    if (!quiet || !warnings.isEmpty()) {
      console.note(String.join("; ", quiet ? warnings : remarks));
    }
  }
}

package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.FilterOutput;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.spi.Shares;
import org.bitsieve.store.Workspace;

/** A set command on integers. */
record BitmapSets(SetCommand command) {
  private static final Pattern TEXT_NAME =
      Pattern.compile("(?is).*\\.(txt|[ct]sv|gz|zst|bz2|xz|xlsx)");

  void run(Console console, Workspace workspace) throws IOException {
    Path output = command.rows.output;
    boolean toFile = !Destination.isStdout(output);
    // A line of spaces is no integer, but a blank line.
    KeyHasher options = command.keyOptions.hasher().withTrim(true);
    try (OutputFile file = output != null && toFile ? claim(console, output) : null) {
      Bitmap first =
          bitmap(console, command.inputs.get(0), command.input.format(options), workspace);
      Bitmap result = copyOf(first, command.printsAll(), workspace);
      long before = result.count();
      for (String name : command.inputs.subList(1, command.inputs.size())) {
        Bitmap next =
            bitmap(console, name, command.other.format(command.input, options), workspace);
        if (!command.printsAll()) {
          describe(name, copyOf(first, /* mayGrow= */ false, workspace), next);
        }
        command.combine(result, next);
      }
      String counts =
          Text.format(
              "%s in %s, %,d in the result",
              Text.count(before, "integer"), command.inputs.get(0), result.count());
      if (file == null) {
        console.out().terminator = command.input.nulSeparated ? 0 : '\n';
        if (command.count) {
          console.println(Long.toString(result.count()));
        } else {
          console.out().lines(result.iterator());
        }
        console.out().flush();
        command.summary.print(console, counts);
        return;
      }
      try (Bitmap.Builder smaller = Bitmap.builder(workspace)) {
        smaller.addAll(result);
        Bitmap saved = smaller.finish();
        saved.writeTo(file.output());
        file.commit();
        command.summary.print(console, Text.summary(String.valueOf(output), saved));
      }
    }
  }

  /**
   * A dense copy is the fastest, but it cannot grow, and it takes a bit for each value of its
   * range.
   */
  private static Bitmap copyOf(Bitmap set, boolean mayGrow, Workspace workspace) {
    if (!mayGrow && set.health().bytes() <= Shares.stage(Shares.stage(workspace)).memory()) {
      return set.copy();
    }
    Bitmap copy = CompressedBitmap.create(workspace);
    copy.or(set);
    return copy;
  }

  /** It overwrites the first set. */
  private void describe(String name, Bitmap both, Bitmap later) {
    both.and(later);
    if (both.count() > 0) {
      command.summary.remark(Text.format("%,d matched in %s", both.count(), name));
    } else {
      command.summary.warn("no key matched in " + name);
    }
  }

  private static Bitmap bitmap(
      Console console, String name, InputFormat.Builder format, Workspace workspace)
      throws IOException {
    if (SetCommand.isFilter(name)
        && Bitsieve.open(Path.of(name), workspace) instanceof Bitmap bitmap) {
      return bitmap;
    }
    return Inputs.ofKeys(console, List.of(name), format, workspace).into(Bitmap.builder(workspace));
  }

  private OutputFile claim(Console console, Path file) throws IOException {
    if (Disk.isFilter(file) && Bitsieve.open(file) instanceof ExactIndex) {
      OldFile.protect(file, command.inputs, "its keys as they are now");
    } else if (Files.notExists(file) && TEXT_NAME.matcher(file.toString()).matches()) {
      throw new IllegalArgumentException(
          "-o "
              + file
              + " names a text file, but integers are saved as a bitmap; use .sieve, or redirect stdout for text");
    }
    return FilterOutput.begin(console, file);
  }
}

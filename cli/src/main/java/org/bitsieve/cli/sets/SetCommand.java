package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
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
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.OtherInputOptions;
import org.bitsieve.cli.options.RowOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * What {@code intersect}, {@code subtract} and {@code union} share: their flags and their inputs.
 */
public abstract class SetCommand extends Subcommand {
  private static final Pattern TEXT_NAME =
      Pattern.compile("(?is).*\\.(txt|[ct]sv|gz|zst|bz2|xz|xlsx)");

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description =
          "A, then the others: files of keys, - for standard input, bitmaps or exact indexes.")
  List<String> inputs = new ArrayList<>();

  @Mixin RowOptions rows = new RowOptions();

  @Option(
      names = {"-c", "--count"},
      description = "Print only how many rows the result has.")
  boolean count;

  @Option(
      names = "--integers",
      description =
          "The keys are integers; print them in ascending order, or save a bitmap with -o.")
  boolean integers;

  @Option(
      names = "--all",
      description =
          "For intersect and subtract: keep repeated lines of A too, as is always done for rows.")
  boolean all;

  @Mixin RowSummary summary = new RowSummary();
  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();
  @Mixin OtherInputOptions other = new OtherInputOptions();

  interface Operation {
    SetOperation start(int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink);
  }

  abstract Operation operation();

  abstract void combine(Bitmap result, Bitmap next);

  /** Tells whether every row of A that qualifies is kept, and not only the first of each key. */
  boolean keepsEveryRow() {
    return all || input.takesFields();
  }

  /** Tells whether the result has the rows of a later input as much as those of A. */
  boolean isSymmetric(boolean bitmaps) {
    return printsAll();
  }

  boolean dropsMatches() {
    return false;
  }

  /** Tells whether rows are printed from every input, and not from A alone. */
  boolean printsAll() {
    return false;
  }

  @Override
  public int run(Console console) throws IOException {
    if (inputs.size() < 2) {
      throw new IllegalArgumentException("give at least two inputs; - is standard input");
    } else if (Collections.frequency(inputs, "-") > 1) {
      throw new IllegalArgumentException("standard input can be only one of the inputs");
    }
    other.settle(input, inputs.get(0));
    Path output = rows.output;
    boolean bitmaps = integers;
    for (String name : inputs) {
      Inputs.source(console, name).checkExists();
      Filter filter = isFilter(name) ? Bitsieve.open(Path.of(name)) : null;
      if (filter != null && !(filter instanceof Bitmap || filter instanceof ExactIndex)) {
        throw new IllegalArgumentException(
            name
                + " is a filter but not a bitmap or an exact index; match lines against it with query");
      }
      bitmaps |= filter instanceof Bitmap;
    }
    if (bitmaps && keyOptions.numeric) {
      throw new IllegalArgumentException(
          "integers are compared by value already; leave out --numeric");
    }
    if (bitmaps && !integers && input.takesFields() && !isFilter(inputs.get(0))) {
      throw new IllegalArgumentException(
          "with a bitmap the result is integers, not rows; give --integers for that, or select rows with query");
    }
    if (all && (bitmaps || printsAll())) {
      throw new IllegalArgumentException("--all goes with intersect and subtract of lines");
    }
    if (bitmaps && (rows.rejects != null || (count && output != null))) {
      throw new IllegalArgumentException("with integers, leave out --rejects, and -o beside -c");
    }
    OldFile.protect(output, count ? inputs : List.of(), "its rows to their count");
    if (!isSymmetric(bitmaps) && !OldFile.is(output, inputs.get(0))) {
      OldFile.protect(
          output, inputs.subList(1, inputs.size()), "its rows to those of " + inputs.get(0));
    }
    if (bitmaps) {
      onBitmaps(console, memory.workspace());
    } else {
      onLines(console, memory.workspace());
    }
    return 0;
  }

  private static boolean isFilter(String name) throws IOException {
    return !name.equals("-") && Disk.isFilter(Path.of(name));
  }

  private OutputFile claim(Console console, Path file) throws IOException {
    if (Disk.isFilter(file) && Bitsieve.open(file) instanceof ExactIndex) {
      OldFile.protect(file, inputs, "its keys as they are now");
    } else if (Files.notExists(file) && TEXT_NAME.matcher(file.toString()).matches()) {
      throw new IllegalArgumentException(
          "-o "
              + file
              + " names a text file, but integers are saved as a bitmap; use .sieve, or redirect stdout for text");
    }
    return FilterOutput.begin(console, file);
  }

  private void onLines(Console console, Workspace workspace) throws IOException {
    if (printsAll() && other.areGiven()) {
      throw new IllegalArgumentException(
          "the inputs of union must all have one format, so it takes the --other flags only with --integers");
    }
    List<String> printed = printsAll() ? inputs : inputs.subList(0, 1);
    List<String> others = inputs.subList(printed.size(), inputs.size());
    keyOptions.inheritFrom(inputs);
    KeyHasher options = keyOptions.hasher();
    InputFormat.Builder firstFormat = input.format(options).keepRowsWithoutKey(keepsEveryRow());
    InputFormat.Builder otherFormat = other.format(input, options);
    var job = new RowOutput.Job(console, rows, input, printed, others, "", workspace.tempDir());
    try (RowOutput to =
            count ? RowOutput.openForText(job, "-c", /* hasRows= */ false) : RowOutput.open(job);
        SetOperation operation =
            operation()
                .start(
                    others.size(),
                    options,
                    workspace,
                    count
                        ? (row, offset, length, times) -> {}
                        : (row, offset, length, times) -> to.print("", row, offset, length))
                .emptyKeyIsNull()
                .countingAllMatches()) {
      Inputs first = new Inputs(console, printed, firstFormat, workspace, count ? null : to);
      List<Inputs> later = new ArrayList<>();
      for (String name : others) {
        later.add(Inputs.ofKeys(console, List.of(name), otherFormat, workspace));
        later.get(later.size() - 1).addTo(operation);
        operation.nextInput();
      }
      first.checkTable(table -> later.forEach(source -> checkHeader(table, source.table())));
      if (dropsMatches() && !input.noHeader) {
        first.refuseHeaderIn(
            row -> later.stream().anyMatch(source -> source.startsWith(row, options)));
      }
      first.addTo(operation);
      long kept = operation.finish();
      if (count) {
        to.commitCount(kept);
      } else {
        to.commit();
      }
      for (int i = 0; i < later.size(); i++) {
        describe(later.get(i), operation.matches(i), first);
      }
      summary.print(console, first, keepsEveryRow(), kept);
    }
  }

  private void checkHeader(Layout first, @Nullable Layout later) {
    if (input.takesWholeRows() && other.keyParts() > 0) {
      if (other.keyParts() != first.keyNames.size()) {
        throw new IllegalArgumentException(
            "%s has %s; give --other-column once for each"
                .formatted(first.source, Text.count(first.keyNames.size(), "column")));
      }
      return;
    }
    String conflict =
        later == null
            ? null
            : later.conflictWith(first, input.takesWholeRows(), OtherInputOptions::flag);
    if (later != null && conflict != null) {
      throw new IllegalArgumentException(
          later.source + ": " + conflict + ", or --other-header-line 0 if it has no header");
    }
  }

  private void describe(Inputs later, long matches, Inputs first) {
    if (matches > 0) {
      summary.remark(Text.format("%,d matched in %s", matches, later.name()));
    } else {
      summary.warn(
          "no key matched in %s, which has %s where %s has %s"
              .formatted(later.name(), sample(later), first.name(), sample(first)));
    }
    summary.describe(later);
  }

  private static String sample(Inputs source) {
    return Objects.requireNonNullElse(source.firstKey(), "no key");
  }

  private void onBitmaps(Console console, Workspace workspace) throws IOException {
    Path output = rows.output;
    boolean toFile = !Destination.isStdout(output);
    // A line of spaces is no integer, but a blank line.
    KeyHasher options = keyOptions.hasher().withTrim(true);
    try (OutputFile file = output != null && toFile ? claim(console, output) : null) {
      Bitmap result = CompressedBitmap.create(workspace);
      Bitmap first = bitmap(console, inputs.get(0), input.format(options), workspace);
      result.or(first);
      long before = result.count();
      for (String name : inputs.subList(1, inputs.size())) {
        Bitmap next = bitmap(console, name, other.format(input, options), workspace);
        if (!printsAll()) {
          describe(name, first, next, workspace);
        }
        combine(result, next);
      }
      String counts =
          Text.format(
              "%s in %s, %,d in the result",
              Text.count(before, "integer"), inputs.get(0), result.count());
      if (file == null) {
        console.out().terminator = input.nulSeparated ? 0 : '\n';
        if (count) {
          console.println(Long.toString(result.count()));
        } else {
          console.out().lines(result.iterator());
        }
        console.out().flush();
        summary.print(console, counts);
        return;
      }
      try (Bitmap.Builder smaller = Bitmap.builder(workspace)) {
        smaller.addAll(result);
        Bitmap saved = smaller.finish();
        saved.writeTo(file.output());
        file.commit();
        summary.print(console, Text.summary(String.valueOf(output), saved));
      }
    }
  }

  private void describe(String name, Bitmap first, Bitmap later, Workspace workspace) {
    Bitmap both = CompressedBitmap.create(workspace);
    both.or(later);
    both.and(first);
    if (both.count() > 0) {
      summary.remark(Text.format("%,d matched in %s", both.count(), name));
    } else {
      summary.warn("no key matched in " + name);
    }
  }

  private static Bitmap bitmap(
      Console console, String name, InputFormat.Builder format, Workspace workspace)
      throws IOException {
    if (isFilter(name) && Bitsieve.open(Path.of(name), workspace) instanceof Bitmap bitmap) {
      return bitmap;
    }
    return Inputs.ofKeys(console, List.of(name), format, workspace).into(Bitmap.builder(workspace));
  }

  @Command(
      description =
          "Print the rows, or the distinct lines, of A that are in every other input, in A's order.",
      footer = {
        "  bitsieve intersect a.txt b.txt",
        "  bitsieve intersect users.csv bounced.txt --column email --ignore-case",
        "  bitsieve intersect monday.txt tuesday.txt --integers -o both.sieve"
      })
  public static final class Intersect extends SetCommand {
    @Override
    Operation operation() {
      return keepsEveryRow() ? SetOperation::semiJoin : SetOperation::intersect;
    }

    @Override
    boolean isSymmetric(boolean bitmaps) {
      return bitmaps || !(keepsEveryRow() || other.areGiven() || input.comment != null);
    }

    @Override
    void combine(Bitmap result, Bitmap next) {
      result.and(next);
    }
  }

  @Command(
      description =
          "Print the rows, or the distinct lines, of A that are in no other input, in A's order.",
      footer = {
        "  bitsieve subtract queue.txt done.txt -o queue.txt",
        "  bitsieve subtract users.csv optouts.csv --column email --other-column address"
      })
  public static final class Subtract extends SetCommand {
    @Override
    Operation operation() {
      return keepsEveryRow() ? SetOperation::antiJoin : SetOperation::subtract;
    }

    @Override
    boolean dropsMatches() {
      return true;
    }

    @Override
    void combine(Bitmap result, Bitmap next) {
      result.andNot(next);
    }
  }

  @Command(
      description =
          "Print the distinct lines of all the inputs, in order. To join filters, use merge.",
      footer = {
        "  bitsieve union a.txt b.txt.gz",
        "  bitsieve union a.txt b.txt --integers -o all.sieve"
      })
  public static final class Union extends SetCommand {
    @Override
    boolean printsAll() {
      return true;
    }

    @Override
    Operation operation() {
      return (others, options, workspace, sink) -> SetOperation.distinct(options, workspace, sink);
    }

    @Override
    void combine(Bitmap result, Bitmap next) {
      result.or(next);
    }
  }
}

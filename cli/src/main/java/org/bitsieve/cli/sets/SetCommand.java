package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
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
import org.bitsieve.input.Source;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.Disk;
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
    if (input.any && (printsAll() || bitmaps)) {
      throw new IllegalArgumentException("--any goes with intersect and subtract of rows");
    } else if (bitmaps && keyOptions.hasher().type() != null) {
      throw new IllegalArgumentException("a bitmap holds integers, not addresses; leave out --as");
    } else if (bitmaps && keyOptions.numeric) {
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
      new BitmapSets(this).run(console, memory.workspace());
    } else {
      onLines(console, memory.workspace());
    }
    return 0;
  }

  static boolean isFilter(String name) throws IOException {
    return !name.equals("-") && Disk.isFilter(Path.of(name));
  }

  private void onLines(Console console, Workspace workspace) throws IOException {
    if (printsAll() && other.isAnyGiven()) {
      throw new IllegalArgumentException(
          "the inputs of union must all have one format, so it takes the --other flags only with --integers");
    }
    List<String> printed = printsAll() ? inputs : inputs.subList(0, 1);
    List<String> others = inputs.subList(printed.size(), inputs.size());
    keyOptions.inheritFrom(inputs);
    KeyHasher options = keyOptions.hasher();
    InputFormat.Builder firstFormat =
        input.format(options).keepRowsWithoutKey(keepsEveryRow()).keepRowsWhole();
    InputFormat.Builder otherFormat = other.format(input, options).mayDropRepeats();
    var job = new RowOutput.Job(console, rows, input, printed, others, "", workspace.tempDir());
    boolean looksUp = !printsAll() && looksUp(others, options);
    NearMisses nearMisses = looksUp ? null : NearMisses.of(options, summary);
    try (RowOutput to =
            count ? RowOutput.openForText(job, "-c", /* hasRows= */ false) : RowOutput.open(job);
        Join join = join(looksUp, others.size(), nearMisses, options, workspace, to)) {
      Inputs first = new Inputs(console, printed, firstFormat, workspace, count ? null : to);
      List<Inputs> later = new ArrayList<>();
      for (String name : others) {
        later.add(Inputs.ofKeys(console, List.of(name), otherFormat, workspace));
        join.add(name, later.get(later.size() - 1));
      }
      first.checkEachFile(file -> later.forEach(source -> checkKeys(file, source.firstFile())));
      if (dropsMatches() && !input.noHeader) {
        first.refuseHeaderIn(
            row -> later.stream().anyMatch(source -> source.startsWith(row, options)));
      }
      long kept = join.run(first);
      if (count) {
        to.commitCount(kept);
      } else {
        to.commit();
      }
      for (int i = 0; i < later.size(); i++) {
        describe(later.get(i), join.matches(i), first, options);
      }
      if (nearMisses != null) {
        nearMisses.addTo(summary);
      }
      summary.print(console, first, keepsEveryRow(), kept);
    }
  }

  /**
   * Tells whether rows must be looked up one by one, or that is less work than to read the others.
   */
  private boolean looksUp(List<String> others, KeyHasher options) throws IOException {
    if (options.type() != null || input.hasSeveralKeys()) {
      return true;
    }
    long first =
        inputs.get(0).equals("-")
            ? Long.MAX_VALUE
            : Source.of(Path.of(inputs.get(0))).size().orElse(Long.MAX_VALUE);
    long indexes = 0;
    long lists = 0;
    for (String name : others) {
      long bytes = name.equals("-") ? first : Source.of(Path.of(name)).size().orElse(first);
      boolean isIndex = IndexJoin.indexAt(name, options) != null;
      indexes += isIndex ? bytes : 0;
      lists = isIndex ? lists : Math.max(lists, bytes);
    }
    return indexes > Math.max(first, lists);
  }

  private Join join(
      boolean looksUp,
      int others,
      @Nullable NearMisses nearMisses,
      KeyHasher options,
      Workspace workspace,
      RowOutput to) {
    SetOperation.Sink sink =
        count
            ? (row, offset, length, times) -> {}
            : (row, offset, length, times) -> to.print("", row, offset, length);
    return looksUp
        ? new IndexJoin(
            new IndexJoin.Rule(dropsMatches(), keepsEveryRow(), input.hasSeveralKeys(), !count),
            others,
            options,
            workspace,
            sink)
        : new TableJoin(
            operation()
                .start(others, options, workspace, sink)
                .emptyKeyIsNull()
                .countingAllMatches(),
            nearMisses,
            printsAll());
  }

  private void checkKeys(Layout first, @Nullable Layout later) {
    if (later != null && later.stored != null) {
      KeyShape shape = later.stored.shape();
      Shapes.require(
          later.source,
          shape == null ? null : new KeyShape(shape.parts()),
          first.source,
          input.shapeOf(first));
    } else if (first.header != null) {
      checkHeader(first, later);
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

  private void describe(Inputs later, long matches, Inputs first, KeyHasher options) {
    if (matches > 0) {
      summary.remark(Text.format("%,d matched in %s", matches, later.name()));
    } else {
      summary.warn(
          "no key matched in %s, which has %s where %s has %s"
              .formatted(later.name(), sample(later), first.name(), sample(first)));
    }
    if (later.hasBlocks() && options.type() == null) {
      summary.warn(later.name() + ": " + Text.BLOCKS);
    }
    summary.describe(later);
  }

  private static String sample(Inputs source) {
    return Objects.requireNonNullElse(source.firstKey(), "no key");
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
        "  bitsieve subtract users.csv optouts.csv --column email --other-column mail"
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

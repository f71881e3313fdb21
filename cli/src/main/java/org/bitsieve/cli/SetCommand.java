package org.bitsieve.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.AtomicFile;
import org.bitsieve.store.internal.Container;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * What {@code intersect}, {@code subtract} and {@code union} share: their flags and their inputs.
 */
abstract class SetCommand extends Subcommand {
  @Parameters(
      arity = "2..*",
      paramLabel = "INPUT",
      description = "A, then the others: files of keys, - for standard input, or bitmap files.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = Destination.DESCRIPTION + " Integers are written as a bitmap.")
  @Nullable Path output;

  @Option(
      names = "--integers",
      description = "The keys are integers; print them in ascending order.")
  boolean integers;

  @Option(
      names = "--other-column",
      paramLabel = "NAME|N",
      description =
          "The key's column in the inputs after A, or 0 for whole lines (default: as A, unless they are plain lists).")
  List<String> otherColumns = new ArrayList<>();

  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  abstract SetOperation operation(
      int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink);

  abstract void combine(Bitmap result, Bitmap other);

  /** Tells whether rows are printed from every input, and not from A alone. */
  boolean printsAll() {
    return false;
  }

  @Override
  int run(Console console) throws IOException {
    if (Collections.frequency(inputs, "-") > 1) {
      throw new IllegalArgumentException("standard input can be only one of the inputs");
    }
    boolean bitmaps = integers;
    for (String name : inputs) {
      Inputs.source(console, name).checkExists();
      if (isFilter(name) && !(Bitsieve.open(Path.of(name)) instanceof Bitmap)) {
        throw new IllegalArgumentException(
            name + " is a filter but not a bitmap; match lines against it with query");
      }
      bitmaps |= isFilter(name);
    }
    if (bitmaps && !integers && input.takesFields() && !isFilter(inputs.get(0))) {
      throw new IllegalArgumentException(
          "with a bitmap the result is integers, not rows; give --integers for that, or select rows with query");
    }
    if (bitmaps) {
      onBitmaps(console, memory.workspace());
    } else {
      onLines(console, memory.workspace());
    }
    return 0;
  }

  private static boolean isFilter(String name) throws IOException {
    return !name.equals("-") && Container.isContainer(Path.of(name));
  }

  /**
   * A plain list that the user calls integers may become their bitmap; other text would be lost.
   */
  private AtomicFile claim(Console console, Path file) throws IOException {
    boolean inPlace =
        integers
            && !input.takesFields()
            && otherColumns.isEmpty()
            && inputs.contains(file.toString());
    return inPlace ? AtomicFile.begin(file) : FilterOutput.begin(console, file);
  }

  private void onLines(Console console, Workspace workspace) throws IOException {
    if (printsAll() && !otherColumns.isEmpty()) {
      throw new IllegalArgumentException(
          "union prints rows under one header, so --other-column needs --integers");
    }
    List<String> printed = printsAll() ? inputs : inputs.subList(0, 1);
    List<String> others = new ArrayList<>(inputs.subList(printed.size(), inputs.size()));
    // An intersection holds only the keys of the input that leads.
    others.sort(
        Comparator.comparingLong(
            name -> Inputs.source(console, name).size().orElse(Long.MAX_VALUE)));
    InputFormat format = input.formatOfFirst(otherColumns);
    try (Destination to = Destination.open(console, output);
        SetOperation operation =
            operation(
                others.size(),
                keyOptions.hasher(),
                workspace,
                (row, offset, length, count) -> to.out().line(row, offset, length))) {
      for (String other : others) {
        new Inputs(console, List.of(other), input.formatOfOthers(otherColumns)).addTo(operation);
        operation.nextInput();
      }
      new Inputs(console, printed, format).printingRows(to, "").addTo(operation);
      operation.finish();
      to.commit();
    }
  }

  private void onBitmaps(Console console, Workspace workspace) throws IOException {
    boolean toFile = output != null && !output.toString().equals("-");
    try (AtomicFile file = output != null && toFile ? claim(console, output) : null) {
      Bitmap result = CompressedBitmap.create(workspace);
      result.or(bitmap(console, inputs.get(0), input.formatOfFirst(otherColumns), workspace));
      for (String other : inputs.subList(1, inputs.size())) {
        combine(result, bitmap(console, other, input.formatOfOthers(otherColumns), workspace));
      }
      if (file == null) {
        console.out().lines(result.iterator());
        return;
      }
      try (Bitmap.Builder smaller = result.bulk()) {
        Bitmap saved = smaller.finish();
        saved.writeTo(file.output());
        file.commit();
        console.note(Text.summary(String.valueOf(output), saved));
      }
    }
  }

  private static Bitmap bitmap(
      Console console, String name, InputFormat format, Workspace workspace) throws IOException {
    if (isFilter(name) && Bitsieve.open(Path.of(name), workspace) instanceof Bitmap bitmap) {
      return bitmap;
    }
    try (Bitmap.Builder builder = Bitmap.builder(workspace)) {
      new Inputs(console, List.of(name), format).feed(builder::add);
      return builder.finish();
    }
  }

  @Command(
      description = "Print the distinct lines of A that are in every other input, in A's order.",
      footer = {
        "  bitsieve intersect a.txt b.txt",
        "  bitsieve intersect users.csv bounced.txt --column email --ignore-case",
        "  bitsieve intersect monday.txt tuesday.txt --integers -o both.sieve"
      })
  static final class Intersect extends SetCommand {
    @Override
    SetOperation operation(
        int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink) {
      return SetOperation.intersect(others, options, workspace, sink);
    }

    @Override
    void combine(Bitmap result, Bitmap other) {
      result.and(other);
    }
  }

  @Command(
      description = "Print the distinct lines of A that are in no other input, in A's order.",
      footer = {
        "  bitsieve subtract queue.txt done.txt -o queue.txt",
        "  bitsieve subtract users.csv optouts.csv --column email --other-column address"
      })
  static final class Subtract extends SetCommand {
    @Override
    SetOperation operation(
        int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink) {
      return SetOperation.subtract(others, options, workspace, sink);
    }

    @Override
    void combine(Bitmap result, Bitmap other) {
      result.andNot(other);
    }
  }

  @Command(
      description = "Print the distinct lines of all the inputs, in order.",
      footer = {"  bitsieve union a.txt b.txt.gz", "  bitsieve union a.sieve b.sieve -o all.sieve"})
  static final class Union extends SetCommand {
    @Override
    boolean printsAll() {
      return true;
    }

    @Override
    SetOperation operation(
        int others, KeyHasher options, Workspace workspace, SetOperation.Sink sink) {
      return SetOperation.distinct(options, workspace, sink);
    }

    @Override
    void combine(Bitmap result, Bitmap other) {
      result.or(other);
    }
  }
}

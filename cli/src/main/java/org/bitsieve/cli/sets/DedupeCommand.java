package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.RowOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.Disk;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print the first occurrence of each line, exactly and in bounded memory.",
    footer = {
      "  bitsieve dedupe urls.txt -o urls.txt --memory 1g",
      "  bitsieve dedupe orders.csv --column email --ignore-case --repeated --counts",
      "  bitsieve dedupe today.txt --state seen.sieve --repeat-after 90d",
      "  tail -f access.log | bitsieve dedupe --approximate --state seen.sieve"
    })
public final class DedupeCommand extends Subcommand {
  @Parameters(paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Mixin RowOptions rows = new RowOptions();

  @Option(names = "--repeated", description = "Print only the lines that occur more than once.")
  boolean repeated;

  @Option(names = "--counts", description = "Put each line's count and a tab before it.")
  boolean counts;

  private enum Keep {
    FIRST,
    LAST
  }

  @Option(
      names = "--keep",
      paramLabel = "first|last",
      description = "Which row of a key to print (default: first).")
  private Keep keep = Keep.FIRST;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Print only keys that no earlier run printed, and keep them in this file.")
  @Nullable Path state;

  @Option(
      names = "--repeat-after",
      paramLabel = "TIME",
      description =
          "With --state or --approximate: forget a key this long after it was printed, such as 90d.")
  @Nullable Duration repeatAfter;

  @Option(
      names = "--dry-run",
      description = "Print and count the rows, but create or change no file.")
  boolean dryRun;

  @Mixin RowSummary summary = new RowSummary();
  @Mixin ApproximateDedupe approximate = new ApproximateDedupe();
  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  private void checkFlags() throws IOException {
    approximate.check(repeated || counts);
    if (input.any) {
      throw new IllegalArgumentException(
          "--any does not go with dedupe, whose rows each have one key");
    }
    if (state != null && (repeated || counts)) {
      throw new IllegalArgumentException(
          "--state keeps no counts; leave out --repeated and --counts");
    }
    Path output = rows.output;
    // A pipe has no real path to compare.
    boolean toFile = output != null && (Files.notExists(output) || Files.isRegularFile(output));
    if (state != null && output != null && toFile && Disk.isSame(state, output)) {
      throw new IllegalArgumentException("--state and -o name the same file; choose two");
    }
    if (keep == Keep.LAST && (repeated || counts || approximate.enabled)) {
      throw new IllegalArgumentException(
          "--keep last does not go with --repeated, --counts or --approximate");
    }
    if (repeatAfter != null && state == null && !approximate.enabled) {
      throw new IllegalArgumentException(
          "--repeat-after needs --state, or --approximate for a stream");
    }
    if (repeatAfter != null && approximate.window != null) {
      throw new IllegalArgumentException(
          "--window counts from a key's last row, and --repeat-after from its last printed one; choose one");
    }
    if (Duration.ZERO.equals(repeatAfter)) {
      throw new IllegalArgumentException(
          "--repeat-after 0 would forget every key; give a longer time");
    }
  }

  @Override
  public int run(Console console) throws IOException {
    checkFlags();
    Workspace workspace = memory.workspace();
    keyOptions.inheritFrom(inputs);
    KeyHasher stored = state != null && Disk.isFilter(state) ? Bitsieve.open(state).hasher() : null;
    if (state != null && stored != null) {
      checkOptions(state, stored, keyOptions.hasher());
      keyOptions.inherit(stored);
    }
    KeyHasher options = keyOptions.hasher().withOwnNotes();
    KeyShape shape = stored == null ? null : stored.shape();
    // A state that holds a table's lines goes on with them once it is told of the header.
    boolean rowsAreKeys =
        stored != null
            && input.takesWholeRows()
            && (shape == null || shape.equals(new KeyShape(1)));
    InputFormat.Builder format =
        input.format(options).anyBytes(true).keepRowsWithoutKey(true).rowsAreKeys(rowsAreKeys);
    List<String> others = state == null ? List.of() : List.of(state.toString());
    try (RowOutput to =
        RowOutput.open(
            new RowOutput.Job(
                console,
                rows,
                input,
                inputs,
                others,
                counts ? "count" : "",
                workspace.tempDir()))) {
      Inputs source = new Inputs(console, inputs, format, workspace, to);
      DedupeJob job =
          new DedupeJob(
              console,
              source,
              input,
              rowsAreKeys,
              to,
              options,
              workspace,
              repeatAfter,
              dryRun,
              summary);
      if (state != null) {
        Shapes.record(options, source, input, /* withNames= */ true);
      }
      long kept =
          approximate.enabled
              ? approximate.run(job, state)
              : state != null ? ExactState.run(job, state, this::operation) : print(job);
      if (dryRun) {
        summary.remark("dry run: no file was changed");
      }
      summary.print(console, source, true, kept);
    }
    return 0;
  }

  private long print(DedupeJob job) throws IOException {
    SetOperation.Sink sink =
        (row, offset, length, count) ->
            job.to().print(counts ? Long.toString(count) : "", row, offset, length);
    try (SetOperation operation = operation(job.options(), job.workspace(), sink)) {
      NearMisses nearMisses = NearMisses.of(job.options(), summary);
      job.source().addTo(operation, nearMisses == null ? keys -> {} : nearMisses::compareAndLearn);
      if (nearMisses != null) {
        nearMisses.addTo(summary);
      }
      long kept = operation.finish();
      job.commit();
      return kept;
    }
  }

  private SetOperation operation(KeyHasher options, Workspace workspace, SetOperation.Sink sink) {
    ExactState.Picker picker =
        keep == Keep.LAST
            ? SetOperation::last
            : repeated
                ? SetOperation::repeated
                : counts ? SetOperation::counts : SetOperation::distinct;
    SetOperation operation = picker.make(options, workspace, sink);
    // An empty line is printed once, as awk and sort -u print it.
    return input.takesFields() ? operation.emptyKeyIsNull() : operation;
  }

  /** Refuses options that a state's keys were not stored with. */
  static void checkOptions(Path state, KeyHasher stored, KeyHasher given) {
    if (!stored.including(given).equals(stored)
        || (given.type() != null && given.type() != stored.type())) {
      throw new IllegalArgumentException(
          state
              + " was made without one of these options: --ignore-case, --trim, --numeric, --as; leave it out, or name another --state");
    }
  }
}

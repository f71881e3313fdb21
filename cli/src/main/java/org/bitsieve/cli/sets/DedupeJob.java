package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** What every form of {@code dedupe} works with. */
record DedupeJob(
    Console console,
    Inputs source,
    InputOptions input,
    boolean rowsAreKeys,
    RowOutput to,
    KeyHasher options,
    Workspace workspace,
    @Nullable Duration repeatAfter,
    boolean isDryRun,
    RowSummary summary) {
  /** Waits for the state's other writers. Returns null if no state is to be saved. */
  @Nullable OutputFile lock(@Nullable Path state) throws IOException {
    return state == null || isDryRun ? null : OutputFile.begin(state);
  }

  /** Ends the output. In a dry run its files never appear. */
  void commit() throws IOException {
    if (isDryRun) {
      to.flush();
    } else {
      to.commit();
    }
  }

  boolean emptyKeyIsNull() {
    return input.takesFields();
  }

  /** Tells whether a row is delivered once it is flushed. */
  boolean isDirect() {
    Destination text = to.text();
    return text != null && text.isDirect();
  }

  /** Refuses input that a state would take for something else. */
  void checkAgainst(Path path, Filter state) {
    DedupeCommand.checkOptions(path, state.hasher(), options);
    if (!rowsAreKeys) {
      source.checkEachFile(
          file ->
              Shapes.require(
                  path.toString(), state.hasher().shape(), file.source, input.shapeOf(file)));
    }
    KeyShape shape = state.hasher().shape();
    if (shape != null) {
      Shapes.refuseWholeLines(path.toString(), shape, source, input);
    }
    // A header that an earlier run took for a row would be missing from every later one.
    if (!input.noHeader && state.hasher().type() == null) {
      source.refuseHeaderIn(state::mightContain);
    }
  }
}

package org.bitsieve.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.console.Progress;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.input.Chunk;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.KeyReader;
import org.bitsieve.input.Source;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** A command's input files, read with a progress bar on a terminal. */
public final class Inputs implements KeyFeed {
  public static final String DESCRIPTION =
      "Lists, tables, archives or exact indexes; none, or -, is standard input.";

  private final Console console;
  private final List<Source> sources = new ArrayList<>();
  private final List<String> names;
  private final KeyReader reader;
  private @Nullable Destination rows;
  private @Nullable String firstKey;
  private boolean needsByteOrderMark;

  public Inputs(
      Console console, List<String> names, InputFormat.Builder format, Workspace workspace) {
    this.console = console;
    this.names = names.isEmpty() ? List.of("-") : names;
    for (String name : this.names) {
      sources.add(source(console, name));
    }
    reader = new KeyReader(sources, format.tempDir(workspace.tempDir()).build());
  }

  /** For a command that takes every key, in any order. */
  public static Inputs ofKeys(
      Console console, List<String> names, InputFormat.Builder format, Workspace workspace) {
    return new Inputs(console, names, format.anyOrder(true), workspace);
  }

  /** For a command that prints rows to this output, or to stdout for null. */
  public static Inputs ofRows(
      Console console,
      List<String> names,
      InputFormat.Builder format,
      Workspace workspace,
      @Nullable Path output) {
    return new Inputs(console, names, format.typedRows(Destination.isWorkbook(output)), workspace);
  }

  /** Returns the inputs as they were named, with - for standard input. */
  public List<String> names() {
    return names;
  }

  public static Source source(Console console, String name) {
    return name.equals("-") ? Source.of("standard input", console.in()) : Source.of(Path.of(name));
  }

  /** Says where rows will be printed, so that their header goes there first, after a prefix. */
  public Inputs printingRows(Destination to, InputOptions options, String prefix)
      throws IOException {
    for (String name : names) {
      if (to.isStdout() && console.outIs(name)) {
        throw new IllegalArgumentException(
            source(console, name).name() + " is also where the output goes; write to another file");
      }
    }
    if (options.comment != null) {
      OldFile.protect(to.path(), names, "its comments");
    }
    if (options.takesCells()) {
      OldFile.protect(to.path(), names, "its rows, as only cells are printed");
    }
    rows = to;
    to.out().terminator = options.nulSeparated ? 0 : '\n';
    // Excel needs the mark to show accents. In a pipe, it would become part of a key.
    needsByteOrderMark = !to.isStdout() && (!options.columns.isEmpty() || to.isNamedAsATable());
    reader.onHeader(
        row -> {
          copyByteOrderMark();
          to.out().write(prefix.getBytes(UTF_8));
          to.out().line(row, 0, row.length);
        });
    return this;
  }

  public <R> void read(KeyReader.Worker<R> worker, KeyReader.Sink<R> sink) throws IOException {
    boolean showsProgress =
        console.errIsTerminal() && !(rows != null && rows.isStdout() && console.outIsTerminal());
    try (Progress progress =
        showsProgress ? new Progress(console, sources, reader::bytesRead) : null) {
      reader.read(
          chunk -> {
            try {
              return worker.work(chunk);
            } catch (InvalidKeyException e) {
              throw atItsLine(e, chunk);
            }
          },
          (chunk, result) -> {
            copyByteOrderMark();
            noteFirstKey(chunk.keys());
            try {
              sink.accept(chunk, result);
            } catch (InvalidKeyException e) {
              throw atItsLine(e, chunk);
            }
            if (rows != null) {
              rows.flush();
            }
          });
    }
    for (int i = 0; rows != null && i < names.size(); i++) {
      if (reader.sawTitles(sources.get(i))) {
        OldFile.protect(rows.path(), List.of(names.get(i)), "the lines above its header");
      }
    }
    if (counts().bad() > 0 && counts().rows() + counts().withoutKey() == 0) {
      throw new IllegalArgumentException(
          String.join(", ", names) + ": every row is bad; leave out --skip-bad to see why");
    }
  }

  private void copyByteOrderMark() throws IOException {
    if (needsByteOrderMark && rows != null && reader.sawByteOrderMark()) {
      rows.out().write("\uFEFF".getBytes(UTF_8));
    }
    needsByteOrderMark = false;
  }

  private void noteFirstKey(ByteSlices keys) {
    for (int i = 0; firstKey == null && i < keys.size(); i++) {
      firstKey = keys.length(i) > 0 ? Text.key(keys, i) : null;
    }
  }

  public KeyReader.Counts counts() {
    return reader.counts();
  }

  /** Says how many rows {@code --skip-bad} has left out, if any. */
  public void noteBadRows() {
    if (counts().bad() > 0) {
      console.note("skipped " + Text.count(counts().bad(), "bad row"));
    }
  }

  private static IOException atItsLine(InvalidKeyException e, Chunk chunk) {
    return chunk.error(e.index(), String.valueOf(e.getMessage()));
  }

  /** Gives every key, from all cores. */
  @Override
  public void feed(Sink sink) throws IOException {
    read(
        chunk -> {
          sink.accept(chunk.keys());
          return chunk.keys();
        },
        (chunk, keys) -> {});
    noteBadRows();
  }

  public void addTo(SetOperation operation) throws IOException {
    read(
        chunk -> operation.prepare(chunk.keys(), rows == null ? chunk.keys() : chunk.rows()),
        (chunk, batch) -> operation.add(batch));
  }

  /** Returns the first key that was read, as a message shows it. */
  public @Nullable String firstKey() {
    return firstKey;
  }
}

package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.KeyReader;
import org.bitsieve.input.Source;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** A command's input files, read with a progress bar on a terminal. */
final class Inputs {
  static final String DESCRIPTION = "Files of keys, one a line; none, or -, is standard input.";

  private final Console console;
  private final List<Source> sources = new ArrayList<>();
  private final KeyReader reader;
  private boolean printsRows;
  private @Nullable String firstKey;

  Inputs(Console console, List<String> names, InputFormat format) throws IOException {
    this.console = console;
    for (String name : names.isEmpty() ? List.of("-") : names) {
      sources.add(
          name.equals("-") ? Source.of("standard input", console.in()) : Source.of(Path.of(name)));
    }
    reader = new KeyReader(sources, format);
  }

  /** Returns keys that were given as arguments. */
  static ByteSlices slices(List<String> keys) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    int[] ends = new int[keys.size() + 1];
    for (int i = 0; i < keys.size(); i++) {
      joined.writeBytes(keys.get(i).getBytes(UTF_8));
      ends[i + 1] = joined.size();
    }
    ByteSlices slices = new ByteSlices(joined.toByteArray());
    for (int i = 0; i < keys.size(); i++) {
      slices.add(ends[i], ends[i + 1] - ends[i]);
    }
    return slices;
  }

  /** Says that rows will go to stdout, under their header. */
  Inputs printingRows() {
    printsRows = true;
    reader.onHeader(row -> console.out().line(row, 0, row.length));
    return this;
  }

  <R> void read(KeyReader.Worker<R> worker, KeyReader.Sink<R> sink) throws IOException {
    if (!console.errIsTerminal() || (printsRows && console.outIsTerminal())) {
      reader.read(worker, sink);
      return;
    }
    try (Progress progress = new Progress(console, sources, reader::bytesRead)) {
      reader.read(worker, sink);
    }
  }

  /** Gives every key to the builder, from all cores. */
  void addTo(FilterBuilder builder) throws IOException {
    read(
        chunk -> {
          builder.add(chunk.keys());
          return chunk.keys();
        },
        (chunk, keys) -> {
          if (firstKey == null && keys.size() > 0) {
            firstKey = new String(keys.data(), keys.offset(0), Math.min(keys.length(0), 80), UTF_8);
          }
        });
  }

  /** Returns the start of the first key that {@link #addTo} saw. */
  @Nullable String firstKey() {
    return firstKey;
  }
}

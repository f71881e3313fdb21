package org.bitsieve.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.Progress;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.rows.RowOutput;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.input.Chunk;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.KeyReader;
import org.bitsieve.input.Source;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** A command's input files, read with a progress bar on a terminal. */
public final class Inputs implements KeyFeed {
  public static final String DESCRIPTION =
      "Lists, tables, archives or exact indexes; none, or -, is standard input.";

  private static final int MAX_NAMES = 20;
  private static final int MAX_LOOKED_AT = 100;

  private final Console console;
  private final List<Source> sources;
  private final List<String> names;
  private final KeyReader reader;
  private final @Nullable RowOutput rows;
  private @Nullable String firstKey;
  private byte @Nullable [] firstKeyBytes;

  /** The files of archives and the sheets that were read, by their input. */
  private final Map<String, List<String>> parts =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private volatile boolean isReadInPart;
  private Consumer<Layout> fileCheck = file -> {};
  private @Nullable Layout firstFile;
  private boolean hasBlocks;
  private BiConsumer<Layout, byte[]> firstKeyCheck = (file, key) -> {};

  /** Set until the first key of a file has been checked. */
  private @Nullable Layout unchecked;

  public Inputs(
      Console console, List<String> names, InputFormat.Builder format, Workspace workspace) {
    this(console, names, format, workspace, null);
  }

  /** For a command that takes every key of one source. */
  public Inputs(Console console, Source source, InputFormat.Builder format, Workspace workspace) {
    this(console, List.of(source.name()), List.of(source), format, workspace, null);
  }

  /** For a command whose rows go to this output; or, for null, that needs only their keys. */
  public Inputs(
      Console console,
      List<String> names,
      InputFormat.Builder format,
      Workspace workspace,
      @Nullable RowOutput rows) {
    this(
        console,
        orStdin(names),
        orStdin(names).stream().map(name -> source(console, name)).toList(),
        format,
        workspace,
        rows);
  }

  private static List<String> orStdin(List<String> names) {
    return names.isEmpty() ? List.of("-") : names;
  }

  private Inputs(
      Console console,
      List<String> names,
      List<Source> sources,
      InputFormat.Builder format,
      Workspace workspace,
      @Nullable RowOutput rows) {
    this.console = console;
    this.rows = rows;
    this.names = names;
    this.sources = sources;
    reader =
        new KeyReader(
            sources,
            (rows == null ? format : rows.adjust(format)).tempDir(workspace.tempDir()).build());
    reader.observe(new Observer());
    if (rows != null) {
      reader.onHeader(rows::header);
    }
  }

  private final class Observer implements KeyReader.Observer {
    @Override
    public void begin(Layout file) throws IOException {
      unchecked = file;
      firstFile = firstFile == null ? file : firstFile;
      fileCheck.accept(file);
      if (rows != null) {
        rows.begin(file);
      }
    }

    @Override
    public void part(String source, String name, boolean leavesOut) {
      parts.computeIfAbsent(source, first -> new ArrayList<>()).add(name);
      isReadInPart = isReadInPart || leavesOut;
    }

    @Override
    public void batch(RowBatch batch) throws IOException {
      ByteSlices keys = batch.keys();
      for (int i = 0;
          firstKey == null && !hasBlocks && i < Math.min(keys.size(), MAX_LOOKED_AT);
          i++) {
        hasBlocks = isBlock(keys, i);
      }
      for (int i = 0; (firstKey == null || unchecked != null) && i < keys.size(); i++) {
        if (keys.length(i) > 0) {
          takeFirstKey(keys, i);
        }
      }
      if (rows != null) {
        rows.offer(batch);
      }
    }
  }

  private void takeFirstKey(ByteSlices keys, int index) {
    if (firstKey == null) {
      firstKey = Text.key(keys, index);
      firstKeyBytes = keys.copy(index);
    }
    if (unchecked != null) {
      firstKeyCheck.accept(unchecked, keys.copy(index));
    }
    unchecked = null;
  }

  /**
   * Refuses a table that is read as lines, if its first is one that would be dropped as a match.
   */
  public void refuseHeaderIn(Predicate<byte[]> known) {
    checkFirstKeys(
        (file, key) -> {
          if (file.mayHaveHeader && known.test(key)) {
            throw new IllegalArgumentException(
                "%s: its first row, %s, would be dropped; give --header if it is a header, or --no-header if not"
                    .formatted(file.source, Text.key(key)));
          }
        });
  }

  /** Adds a check of each file's first key, which comes before any of its rows is printed. */
  public void checkFirstKeys(BiConsumer<Layout, byte[]> check) {
    firstKeyCheck = firstKeyCheck.andThen(check);
  }

  /** Adds a check that comes before any row of a file is printed. */
  public void checkEachFile(Consumer<Layout> check) {
    fileCheck = fileCheck.andThen(check);
  }

  /** Takes note of an exact index that is looked into, and not read. */
  public void skipIndex(KeyHasher stored) {
    Layout file = new Layout();
    file.source = name();
    file.stored = stored;
    firstFile = file;
    firstKey = "other keys";
  }

  public @Nullable Layout firstFile() {
    return firstFile;
  }

  /** Tells whether some of the first keys look like CIDR blocks. */
  public boolean hasBlocks() {
    return hasBlocks;
  }

  private static boolean isBlock(ByteSlices keys, int i) {
    int end = keys.offset(i) + keys.length(i);
    byte[] key = keys.data();
    return keys.length(i) > 4
        && (key[end - 2] == '/' || key[end - 3] == '/')
        && key[end - 1] <= '9'
        && new String(keys.copy(i), UTF_8).matches("(\\d+(\\.\\d+){3}|[\\p{XDigit}:]*::)/\\d+");
  }

  public boolean startsWith(byte[] key, KeyHasher options) {
    try {
      return firstKeyBytes != null
          && Arrays.equals(
              options.normalize(key, 0, key.length),
              options.normalize(firstKeyBytes, 0, firstKeyBytes.length));
    } catch (InvalidKeyException e) {
      // It is reported with its line.
      return false;
    }
  }

  /** Tells whether a file of an archive, or a sheet, was left out. */
  public boolean isReadInPart() {
    return isReadInPart;
  }

  /** Says, for each archive and each workbook of several sheets, what was read of it. */
  public List<String> partsRead() {
    List<String> all = new ArrayList<>();
    parts.forEach(
        (source, read) ->
            all.add(
                "read "
                    + String.join(", ", read.subList(0, Math.min(MAX_NAMES, read.size())))
                    + (read.size() > MAX_NAMES
                        ? Text.format(" and %,d more", read.size() - MAX_NAMES)
                        : "")
                    + " of "
                    + source));
    return all;
  }

  /** For a command that takes every key, in any order. */
  public static Inputs ofKeys(
      Console console, List<String> names, InputFormat.Builder format, Workspace workspace) {
    return new Inputs(console, names, format.anyOrder(true), workspace);
  }

  /** Returns the inputs as they were named, with - for standard input. */
  public List<String> names() {
    return names;
  }

  /** Returns what a message calls them. */
  public String name() {
    return String.join(", ", sources.stream().map(Source::name).toList());
  }

  /** Returns the size of those inputs that are regular files. */
  public long knownBytes() {
    return sources.stream().mapToLong(source -> source.size().orElse(0)).sum();
  }

  public static Source source(Console console, String name) {
    return name.equals("-") ? Source.of("standard input", console.in()) : Source.of(Path.of(name));
  }

  public <R> void read(KeyReader.Worker<R> worker, KeyReader.Sink<R> sink) throws IOException {
    Destination text = rows == null ? null : rows.text();
    boolean showsProgress =
        console.errIsTerminal() && !(text != null && text.isStdout() && console.outIsTerminal());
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
    if (counts().bad() > 0 && counts().rows() + counts().withoutKey() == 0) {
      throw new IllegalArgumentException(
          String.join(", ", names) + ": every row is bad; leave out --skip-bad to see why");
    }
  }

  public KeyReader.Counts counts() {
    return reader.counts();
  }

  /** Says what was left out: rows under {@code --skip-bad}, files of an archive, and sheets. */
  public void noteOmissions() {
    if (isReadInPart) {
      console.note(String.join("; ", partsRead()));
    }
    if (counts().bad() > 0) {
      console.note("skipped " + Text.count(counts().bad(), "bad row"));
    }
  }

  private static IOException atItsLine(InvalidKeyException e, Chunk chunk) {
    String problem = String.valueOf(e.getMessage());
    ByteSlices keys = chunk.keys();
    boolean hasWords =
        e.index() < keys.size()
            && new String(keys.copy(e.index()), UTF_8).matches("(?s)\\s*\\S*[.:]\\S+\\s+\\S.*");
    // Those about integers have a remedy of their own.
    return chunk.error(
        e.index(),
        problem.contains("integer")
            ? problem
            : hasWords
                ? problem + "; to take a line's first word, give --delimiter whitespace --column 1"
                : problem
                    + "; --skip-bad leaves such rows out, and --null names a text that stands for none");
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
    noteOmissions();
  }

  /** Shows each batch of keys to {@code also} too, on any thread. */
  public void addTo(SetOperation operation, Consumer<ByteSlices> also) throws IOException {
    read(
        chunk -> {
          also.accept(chunk.keys());
          return operation.prepare(chunk.keys(), rows == null ? chunk.keys() : chunk.rows());
        },
        (chunk, batch) -> operation.add(batch));
  }

  /** Returns the first key that was read, as a message shows it. */
  public @Nullable String firstKey() {
    return firstKey;
  }
}

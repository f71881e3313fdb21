package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.input.Source;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.LakeIndex;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Index a folder of Parquet files for locate. A later run reads only the files that have changed.",
    footer = {"  bitsieve index lake --column id", "  bitsieve locate lake 42 43"})
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
public final class IndexCommand extends Subcommand {
  @Parameters(
      paramLabel = "FOLDER",
      description = "The folder. Its index goes into FOLDER/_bitsieve.")
  Path folder;

  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  public int run(Console console) throws IOException {
    if (!Files.isDirectory(folder) || input.columns.isEmpty()) {
      throw new IllegalArgumentException("give a folder of Parquet files, and the key's --column");
    } else if (input.columns.stream().anyMatch(column -> column.strip().matches("[1-9]\\d*-?"))) {
      throw new IllegalArgumentException(
          "give --column a name, as its place may differ from file to file");
    }
    Path path = Lake.indexOf(folder, input.columns);
    Path indexes = Objects.requireNonNull(path.getParent());
    Files.createDirectories(indexes);
    try (OutputFile file = OutputFile.begin(path)) {
      update(console, path, file);
    } finally {
      if (PathUtils.isEmptyDirectory(indexes)) {
        Files.delete(indexes);
      }
    }
    return 0;
  }

  private void update(Console console, Path path, OutputFile file) throws IOException {
    LakeIndex older = open(console, path);
    if (older != null && keyOptions.hasher().equals(KeyHasher.DEFAULT)) {
      keyOptions.inherit(older.hasher());
    }
    KeyHasher hasher = keyOptions.hasher().withOwnNotes();
    hasher.notes().setShape(new KeyShape(input.keyParts()));
    KeyShape before = older == null ? null : older.hasher().shape();
    if (before != null && before.parts() != input.keyParts()) {
      throw new IllegalArgumentException(
          path
              + " was made "
              + (input.any ? "without" : "with")
              + " --any; do the same, or delete it first");
    }
    String about = input.describeKeys();
    older =
        older != null && older.hasher().equals(hasher) && older.about().equals(about)
            ? older
            : null;
    Set<LakeIndex.File> known = older == null ? Set.of() : Set.copyOf(older.files());
    Lake lake = Lake.of(folder);
    List<LakeIndex.File> files =
        IntStream.range(0, lake.paths().size()).mapToObj(lake::file).toList();
    List<Path> changed = new ArrayList<>();
    Map<String, Integer> numbers = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (!known.contains(files.get(i))) {
        lake.versions().get(i).awaitNextTick();
        changed.add(lake.paths().get(i));
        numbers.put(lake.paths().get(i).toString(), i);
      }
    }
    if (older == null || !changed.isEmpty() || known.size() != files.size()) {
      Workspace workspace = memory.workspace();
      try (LakeIndex.Builder builder = new LakeIndex.Builder(hasher, files, workspace)) {
        if (!changed.isEmpty()) {
          Inputs source =
              new Inputs(console, Source.ofFiles(folder, changed), input.format(hasher), workspace);
          source.read(
              chunk -> {
                builder.add(Objects.requireNonNull(numbers.get(chunk.source())), chunk.keys());
                return chunk;
              },
              (chunk, same) -> {});
          source.noteOmissions();
        }
        builder.writeTo(file.output(), about, older);
      }
      file.commit();
    }
    console.note(
        Text.format(
            "%s: read %,d of %s; %s",
            path, changed.size(), Text.count(files.size(), "file"), Text.bytes(Files.size(path))));
  }

  private static @Nullable LakeIndex open(Console console, Path path) throws IOException {
    try {
      return Files.exists(path) ? LakeIndex.open(path) : null;
    } catch (InvalidFileException e) {
      console.note(path + " cannot be read, so it is built again");
      return null;
    }
  }
}

package org.bitsieve.cli.filters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.InputFormat;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.LakeIndex;
import org.bitsieve.store.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print the files that may hold a key; exit with 1 if none does.",
    customSynopsis = {
      "bitsieve locate FOLDER [KEY...] [OPTIONS]",
      "       bitsieve locate KEY FILE..."
    },
    footer = {
      "  bitsieve locate lake 42 43",
      "  bitsieve locate lake < ids.txt",
      "  bitsieve locate user:42 segments/*.sieve",
      "  bitsieve locate -- -v segments/*.sieve"
    })
public final class LocateCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "ARGUMENT",
      converter = Converters.KeyText.class,
      description =
          "A folder that index has read, and keys, which are otherwise on standard input. Or a key, and filters.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description = "Which index of the folder to use, if it has several.")
  List<String> columns = new ArrayList<>();

  @Override
  public int run(Console console) throws IOException {
    int last = arguments.size() - 1;
    // Nothing is printed until every file has answered: a short list would read as "skip the rest".
    List<Path> found =
        Lake.isIndexed(arguments.get(0))
            ? inLake(console, Path.of(arguments.get(0)), arguments.subList(1, last + 1))
            : Lake.isIndexed(arguments.get(last))
                ? inLake(console, Path.of(arguments.get(last)), arguments.subList(0, last))
                : inFilters(console, arguments.get(0), arguments.subList(1, last + 1));
    for (Path file : found) {
      console.println(file.toString());
    }
    return found.isEmpty() ? 1 : 0;
  }

  private List<Path> inLake(Console console, Path folder, List<String> keys) throws IOException {
    Path path = Lake.findIndex(folder, columns);
    LakeIndex index = LakeIndex.open(path);
    BitSet holders = new BitSet();
    if (!keys.isEmpty()) {
      find(index, Shapes.ofArguments(keys, path.toString(), index.hasher()), holders);
    } else {
      InputFormat.Builder format = new InputOptions().format(index.hasher());
      new Inputs(console, List.of(), format, Workspace.defaults())
          .read(
              chunk -> Shapes.ofRows(chunk.keys(), path.toString(), index.hasher()),
              (chunk, asked) -> find(index, asked, holders));
    }
    Map<String, Integer> numbers = new HashMap<>();
    for (LakeIndex.File file : index.files()) {
      numbers.put(file.name(), numbers.size());
    }
    Lake lake = Lake.of(folder);
    List<Path> found = new ArrayList<>();
    int unknown = 0;
    for (int i = 0; i < lake.paths().size(); i++) {
      LakeIndex.File file = lake.file(i);
      Integer number = numbers.get(file.name());
      boolean isKnown = number != null && index.files().get(number).stamp() == file.stamp();
      unknown += isKnown ? 0 : 1;
      if (number == null || !isKnown || holders.get(number)) {
        found.add(lake.paths().get(i));
      }
    }
    if (unknown > 0) {
      console.note(
          "listed " + Text.count(unknown, "file") + " that index has not read as it is now");
    }
    return found;
  }

  /**
   * A query engine shows 1.50 and a time after a space, whose keys are 1.5 and a time after a T.
   */
  private static void find(LakeIndex index, ByteSlices keys, BitSet holders) {
    index.find(keys, holders);
    ByteSlices respelled = new ByteSlices();
    ByteSlices numbers =
        index.hasher().type() == null
            ? KeyHasher.DEFAULT.withNumeric(true).normalize(keys)
            : respelled;
    for (int i = 0; i < numbers.size(); i++) {
      String text = new String(numbers.data(), numbers.offset(i), numbers.length(i), ISO_8859_1);
      if (text.indexOf(' ') > 0) {
        text =
            text.replaceAll("(?<=-\\d\\d) (?=\\d\\d:\\d\\d:)", "T")
                .replaceAll("T00:00:00(?![.+Z])", "")
                .replaceAll("\\+00(:00)?", "Z");
      }
      respelled.append(text.getBytes(ISO_8859_1), 0, text.length());
    }
    index.find(respelled, holders);
  }

  private static List<Path> inFilters(Console console, String key, List<String> files)
      throws IOException {
    if (files.isEmpty()
        || (Files.notExists(Path.of(files.get(0))) && Files.isDirectory(Path.of(key)))) {
      throw new IllegalArgumentException(
          "give a key and filters, or a folder on which index has been run");
    }
    List<Path> found = new ArrayList<>();
    for (String name : files) {
      Filter filter = Bitsieve.open(Path.of(name));
      try {
        ByteSlices asked = Shapes.ofArguments(List.of(key), name, filter.hasher());
        if (isOutdated(name) || filter.mightContain(asked.copy(0))) {
          found.add(Path.of(name));
        }
      } catch (InvalidKeyException e) {
        // The other files may hold such a key.
        console.note(
            name
                + " holds only "
                + (filter.hasher().type() == null
                    ? "integers"
                    : "keys as " + filter.hasher().type()));
      }
    }
    return found;
  }

  /** Tells whether this is NAME.sieve, and NAME was written after it. */
  private static boolean isOutdated(String filter) throws IOException {
    Path data = Path.of(filter.replaceFirst("\\.sieve$", ""));
    return Files.isRegularFile(data)
        && Files.getLastModifiedTime(data).compareTo(Files.getLastModifiedTime(Path.of(filter)))
            > 0;
  }
}

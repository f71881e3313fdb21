package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.key.InvalidKeyException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print the filter files that may hold a key; exit with 1 if none does.",
    footer = {
      "  bitsieve locate user:42 segments/*.sieve",
      "  bitsieve locate -- -v segments/*.sieve"
    })
public final class LocateCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "KEY",
      converter = Converters.KeyText.class,
      description = "The key.")
  String key = "";

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "The filters.")
  List<Path> files = new ArrayList<>();

  @Override
  public int run(Console console) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : files) {
      try {
        if (Bitsieve.open(file).mightContain(key)) {
          found.add(file);
        }
      } catch (InvalidKeyException e) {
        // A bitmap cannot hold what is not an integer, but the other files may.
        console.note(file + " holds only integers");
      }
    }
    // Nothing is printed until every file has answered: a short list would read as "skip the rest".
    for (Path file : found) {
      console.println(file.toString());
    }
    return found.isEmpty() ? 1 : 0;
  }
}

package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.Subcommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Check every byte of a filter file against its checksums.",
    footer = "  bitsieve verify urls.sieve")
public final class VerifyCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "The filters.")
  List<Path> files = new ArrayList<>();

  @Override
  public int run(Console console) throws IOException {
    for (Path file : files) {
      Bitsieve.verify(file);
      console.println(Text.printable(file + ": ok"));
      console.out().flush();
    }
    return 0;
  }
}

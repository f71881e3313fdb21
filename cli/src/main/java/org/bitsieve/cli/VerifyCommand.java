package org.bitsieve.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Check every byte of a filter file against its checksums.",
    footer = "  bitsieve verify urls.sieve")
final class VerifyCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "The filters.")
  List<Path> files = new ArrayList<>();

  @Override
  int run(Console console) throws IOException {
    for (Path file : files) {
      Bitsieve.verify(file);
      console.println(Text.printable(file + ": ok"));
      console.out().flush();
    }
    return 0;
  }
}

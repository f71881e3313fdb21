package org.bitsieve.cli.options;

import java.io.IOException;
import org.bitsieve.cli.console.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One command. It reports a user's mistake by throwing, with the message to show. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
public abstract class Subcommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = Integer.MAX_VALUE,
      description = "Show this help.")
  boolean help;

  /** Returns the exit status. */
  public abstract int run(Console console) throws IOException;
}

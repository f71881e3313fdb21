package org.bitsieve.cli;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Errors;
import org.bitsieve.cli.filters.AddCommand;
import org.bitsieve.cli.filters.BuildCommand;
import org.bitsieve.cli.filters.ExportCommand;
import org.bitsieve.cli.filters.IndexCommand;
import org.bitsieve.cli.filters.InfoCommand;
import org.bitsieve.cli.filters.LocateCommand;
import org.bitsieve.cli.filters.MeasureCommand;
import org.bitsieve.cli.filters.MergeCommand;
import org.bitsieve.cli.filters.PlanCommand;
import org.bitsieve.cli.filters.PublishCommand;
import org.bitsieve.cli.filters.QueryCommand;
import org.bitsieve.cli.filters.RemoveCommand;
import org.bitsieve.cli.filters.ServeCommand;
import org.bitsieve.cli.filters.VerifyCommand;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.cli.sets.CountCommand;
import org.bitsieve.cli.sets.DedupeCommand;
import org.bitsieve.cli.sets.SetCommand;
import org.bitsieve.spi.OutputFile;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code bitsieve} command. */
@Command(
    name = "bitsieve",
    synopsisSubcommandLabel = "COMMAND",
    description = "Answers \"is this key in that huge set?\" from a few bits per key.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bitsieve build urls.txt -o urls.sieve",
      "  bitsieve query urls.sieve candidates.txt",
      "  bitsieve dedupe huge.txt -o unique.txt",
      "  bitsieve help query",
      "",
      "Exit status: " + Main.EXIT_STATUS
    })
public final class Main {
  static final String EXIT_STATUS =
      "0 on success, 1 when query or locate selects nothing, 2 on an error.";

  private static final List<String> COMMANDS =
      List.of(
          "build",
          "query",
          "add",
          "remove",
          "merge",
          "info",
          "verify",
          "measure",
          "plan",
          "index",
          "locate",
          "export",
          "dedupe",
          "count",
          "intersect",
          "subtract",
          "union",
          "publish",
          "serve");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    // No flag needs them, and they take a twentieth of the start-up.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    Console console = Console.system();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread() {
              @Override
              public void run() {
                try {
                  console.stop();
                } catch (IOException e) {
                  System.err.println("bitsieve: " + Errors.describe(e));
                }
              }
            });
    OutputFile.onLongWait(path -> console.note("waiting for another writer of " + path));
    int status = run(console, args);
    // The JVM itself exits with 1 when it cannot start, so the launcher asks for a status of its
    // own.
    System.exit(status == 1 ? Integer.getInteger("bitsieve.nothingSelected", 1) : status);
  }

  static int run(Console console, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return args.length == 1 ? run(console, "--help") : run(console, args[1], "--help");
    }
    try {
      CommandLine line = commandLine(args.length == 0 ? "" : args[0]);
      ParseResult parsed = line.parseArgs(args);
      ParseResult invoked = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
      int status = 0;
      if (!parsed.hasSubcommand() && !parsed.unmatched().isEmpty()) {
        // A request for help makes picocli pass over what it does not know.
        throw new UnmatchedArgumentException(line, parsed.unmatched());
      }
      if (parsed.isVersionHelpRequested()) {
        String version = Main.class.getPackage().getImplementationVersion();
        console.println("bitsieve " + Objects.requireNonNullElse(version, "(not packaged)"));
      } else if (parsed.isUsageHelpRequested() || invoked.isUsageHelpRequested()) {
        console.println(Usage.of(invoked.commandSpec().commandLine(), console.outIsTerminal()));
      } else if (invoked.commandSpec().userObject() instanceof Subcommand command) {
        status = command.run(console);
      } else {
        throw new IllegalArgumentException("no command given; see bitsieve --help");
      }
      console.out().flush();
      return status;
    } catch (Console.ClosedPipeException e) {
      return 0;
    } catch (IOException | RuntimeException | Error e) {
      // Errors too: the JVM's own exit status, 1, would read as "no line selected".
      console.note("bitsieve: " + Errors.describe(e));
      return 2;
    }
  }

  /** Reading a command's annotations is most of the start-up, so only the invoked one is read. */
  static CommandLine commandLine(String invoked) {
    CommandLine line = new CommandLine(new Main());
    for (String name : COMMANDS.contains(invoked) ? List.of(invoked) : COMMANDS) {
      line.addSubcommand(name, command(name));
    }
    // A key may begin with "@" or look like a flag.
    return Converters.register(line)
        .setExpandAtFiles(false)
        .setAllowOptionsAsOptionParameters(true)
        .setAllowSubcommandsAsOptionParameters(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(24);
  }

  private static Subcommand command(String name) {
    return switch (name) {
      case "build" -> new BuildCommand();
      case "query" -> new QueryCommand();
      case "add" -> new AddCommand();
      case "remove" -> new RemoveCommand();
      case "merge" -> new MergeCommand();
      case "info" -> new InfoCommand();
      case "verify" -> new VerifyCommand();
      case "measure" -> new MeasureCommand();
      case "plan" -> new PlanCommand();
      case "index" -> new IndexCommand();
      case "locate" -> new LocateCommand();
      case "export" -> new ExportCommand();
      case "dedupe" -> new DedupeCommand();
      case "count" -> new CountCommand();
      case "intersect" -> new SetCommand.Intersect();
      case "subtract" -> new SetCommand.Subtract();
      case "union" -> new SetCommand.Union();
      case "publish" -> new PublishCommand();
      case "serve" -> new ServeCommand();
      default -> throw new AssertionError(name);
    };
  }
}

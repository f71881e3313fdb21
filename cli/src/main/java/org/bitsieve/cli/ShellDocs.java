package org.bitsieve.cli;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Prints the man page or the shell completions, from the commands themselves, for scripts/dist. */
final class ShellDocs {
  private ShellDocs() {}

  public static void main(String[] args) {
    CommandLine all = Main.commandLine("");
    System.out.print(args[0].equals("man") ? manPage(all) : completions(all));
  }

  /** picocli turns off the shell's own completion of file names, which most arguments are. */
  private static String completions(CommandLine all) {
    return AutoComplete.bash("bitsieve", all).replace("compopt +o default", "compopt -o default");
  }

  private static String manPage(CommandLine all) {
    StringBuilder page = new StringBuilder(".TH BITSIEVE 1\n.SH NAME\nbitsieve \\- ");
    page.append(text(all.getCommandSpec().usageMessage().description()));
    page.append(".SH SYNOPSIS\n.B bitsieve\n.I COMMAND\n[OPTIONS] ...\n.SH COMMANDS\n");
    all.getSubcommands().values().forEach(command -> describe(command, page));
    page.append(".SH EXIT STATUS\n").append(text(Main.EXIT_STATUS));
    page.append(".SH ENVIRONMENT\n.TP\n.B JAVA_HOME\nThe JDK to use.\n");
    return page.append(".TP\n.B JAVA_OPTS\nFurther flags for Java.\n").toString();
  }

  private static void describe(CommandLine command, StringBuilder page) {
    CommandSpec spec = command.getCommandSpec();
    page.append(".SS ").append(text(command.getHelp().synopsis(0).strip().replaceAll("\\s+", " ")));
    page.append(text(spec.usageMessage().description()));
    for (ArgSpec argument : spec.args()) {
      String label = argument.paramLabel();
      if (argument instanceof OptionSpec option) {
        if (option.usageHelp()) {
          continue;
        }
        label = String.join(", ", option.names()) + (option.arity().max() == 0 ? "" : " " + label);
      }
      page.append(".TP\n.B ").append(text(label)).append(text(argument.description()));
    }
    page.append(".PP\n.nf\n").append(text(spec.usageMessage().footer())).append(".fi\n");
  }

  /** Makes picocli's lines plain text to roff. */
  private static String text(String... lines) {
    return Stream.of(lines)
        .map(
            line ->
                line.replace("%%", "%")
                    .replace("\\", "\\e")
                    .replace("-", "\\-")
                    .replace("'", "\\(aq"))
        .collect(Collectors.joining("\n\\&", "\\&", "\n"));
  }
}

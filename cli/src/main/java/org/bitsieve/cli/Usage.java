package org.bitsieve.cli;

import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.cli.options.FormatOptions;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.OtherInputOptions;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** A command's help, with its flags in groups. */
final class Usage {
  private static final String OWN_FLAGS = "Options";

  /** The flags that commands share are grouped by the class that declares them. */
  private static final Map<Class<?>, String> HEADINGS =
      Map.of(
          KeyOptions.class, "When two keys are the same",
          InputOptions.class, "Input",
          OtherInputOptions.class, "Later inputs",
          FormatOptions.class, "Other tools' filters",
          MemoryOptions.class, "Memory and disk");

  private Usage() {}

  /** It is as wide as the terminal, or 80 columns if it goes elsewhere. */
  static String of(CommandLine command, boolean toTerminal) {
    command.setUsageHelpAutoWidth(toTerminal);
    command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, Usage::groups);
    return command.getUsageMessage(Help.Ansi.OFF).stripTrailing();
  }

  private static String groups(Help help) {
    Map<String, List<OptionSpec>> groups =
        new LinkedHashMap<>(Map.of(OWN_FLAGS, new ArrayList<>()));
    for (OptionSpec option : help.commandSpec().options()) {
      String heading =
          HEADINGS.getOrDefault(((Member) option.userObject()).getDeclaringClass(), OWN_FLAGS);
      groups.computeIfAbsent(heading, first -> new ArrayList<>()).add(option);
    }
    StringBuilder text = new StringBuilder();
    groups.forEach(
        (heading, options) ->
            text.append(help.createHeading("%n%s:%n", heading))
                .append(help.optionListExcludingGroups(options)));
    return text.toString();
  }
}

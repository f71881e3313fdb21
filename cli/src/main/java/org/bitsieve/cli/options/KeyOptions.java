package org.bitsieve.cli.options;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say when two keys are the same. */
public final class KeyOptions {
  @Option(names = "--ignore-case", description = "Keys that differ only in case are one key.")
  boolean ignoreCase;

  @Option(names = "--trim", description = "White space around a key does not count.")
  boolean trim;

  @Option(names = "--numeric", description = "Numbers count by value: 007, +7 and 7.0 are one key.")
  public boolean numeric;

  @Option(
      names = "--as",
      paramLabel = "TYPE",
      description =
          "The keys are addresses: email, domain or ip. A listed domain or block also matches what lies in it.")
  @Nullable AddressType type;

  /**
   * Takes on the options of any exact index among the inputs, as its keys were stored with them.
   */
  public void inheritFrom(List<String> inputs) throws IOException {
    for (String name : inputs) {
      if (Disk.isFilter(Path.of(name))
          && Bitsieve.open(Path.of(name)) instanceof ExactIndex index) {
        inherit(index.hasher());
      }
    }
  }

  public void inherit(KeyHasher stored) {
    ignoreCase |= stored.ignoresCase();
    trim |= stored.trims();
    numeric |= stored.isNumeric();
    type = type != null ? type : stored.type();
  }

  public KeyHasher hasher() {
    return KeyHasher.DEFAULT
        .withIgnoreCase(ignoreCase)
        .withTrim(trim)
        .withNumeric(numeric)
        .withType(type);
  }
}

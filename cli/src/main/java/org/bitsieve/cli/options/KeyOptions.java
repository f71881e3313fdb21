package org.bitsieve.cli.options;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import picocli.CommandLine.Option;

/** The flags that say when two keys are the same. */
public final class KeyOptions {
  @Option(names = "--ignore-case", description = "Keys that differ only in case are one key.")
  boolean ignoreCase;

  @Option(names = "--trim", description = "White space around a key does not count.")
  boolean trim;

  @Option(names = "--numeric", description = "Numbers count by value: 007, +7 and 7.0 are one key.")
  public boolean numeric;

  /**
   * Takes on the options of any exact index among the inputs, as its keys were stored with them.
   */
  public void inheritFrom(List<String> inputs) throws IOException {
    for (String name : inputs) {
      if (Disk.isFilter(Path.of(name))
          && Bitsieve.open(Path.of(name)) instanceof ExactIndex index) {
        ignoreCase |= index.hasher().ignoresCase();
        trim |= index.hasher().trims();
        numeric |= index.hasher().isNumeric();
      }
    }
  }

  public KeyHasher hasher() {
    return KeyHasher.DEFAULT.withIgnoreCase(ignoreCase).withTrim(trim).withNumeric(numeric);
  }
}

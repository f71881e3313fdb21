package org.bitsieve.cli.options;

import org.bitsieve.key.KeyHasher;
import picocli.CommandLine.Option;

/** The flags that say when two keys are the same. */
public final class KeyOptions {
  @Option(names = "--ignore-case", description = "Keys that differ only in case are one key.")
  boolean ignoreCase;

  @Option(names = "--trim", description = "White space around a key does not count.")
  boolean trim;

  @Option(names = "--numeric", description = "Numbers count by value: 007, +7 and 7.0 are one key.")
  public boolean numeric;

  public KeyHasher hasher() {
    return KeyHasher.DEFAULT.withIgnoreCase(ignoreCase).withTrim(trim).withNumeric(numeric);
  }
}

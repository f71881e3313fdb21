package org.bitsieve.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** The public test files, which lie beside the checkout. */
public final class PublicData {
  private PublicData() {}

  /** Returns a file; without it, the test skips. */
  public static Path file(String name) {
    Path file = Path.of(System.getProperty("bitsieve.data", ""), name).toAbsolutePath();
    if (!Files.exists(file)) {
      throw new TestAbortedException("the public test file is missing: " + file);
    }
    return file;
  }
}

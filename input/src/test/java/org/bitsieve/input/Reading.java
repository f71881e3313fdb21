package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** All that a read delivered. Bytes that are not UTF-8 are compared through {@link #keyBytes}. */
final class Reading {
  final List<String> keys = new ArrayList<>();
  final List<byte[]> keyBytes = new ArrayList<>();
  final List<String> rows = new ArrayList<>();
  final List<String> headers = new ArrayList<>();

  static Reading of(InputFormat.Builder format, String text) throws IOException {
    return of(format, text.getBytes(UTF_8));
  }

  static Reading of(InputFormat.Builder format, byte[] bytes) throws IOException {
    return of(format, source("in", bytes));
  }

  static Reading of(InputFormat.Builder format, Source... sources) throws IOException {
    Reading reading = new Reading();
    new KeyReader(List.of(sources), format.build())
        .onHeader(row -> reading.headers.add(new String(row, UTF_8)))
        .read(chunk -> null, (chunk, nothing) -> reading.add(chunk));
    return reading;
  }

  static InputFormat.Builder lines() {
    return InputFormat.builder();
  }

  static InputFormat.Builder columns(String... columns) {
    return InputFormat.builder().columns(List.of(columns));
  }

  static Source source(String name, String text) {
    return source(name, text.getBytes(UTF_8));
  }

  static Source source(String name, byte[] bytes) {
    return Source.of(name, new ByteArrayInputStream(bytes));
  }

  /** Returns a source that gives at most {@code step} bytes a read. */
  static Source trickle(byte[] bytes, int step) {
    return Source.of(
        "in",
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            return super.read(buffer, offset, Math.min(length, step));
          }
        });
  }

  static Source shared(String name) {
    Path file = Path.of(System.getProperty("bitsieve.data", "../../shared/data"), name);
    assumeTrue(Files.exists(file), "the public test file " + file + " is missing");
    return Source.of(file);
  }

  /** Asserts that the read is refused with a one-line message that holds all the parts. */
  static void assertRefused(InputFormat.Builder format, Source source, String... parts) {
    assertThatThrownBy(() -> of(format, source))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(parts)
        .hasMessageNotContaining("\n");
  }

  static void assertRefused(InputFormat.Builder format, String text, String... parts) {
    assertRefused(format, source("in", text), parts);
  }

  static void assertRefused(InputFormat.Builder format, byte[] bytes, String... parts) {
    assertRefused(format, source("in", bytes), parts);
  }

  private void add(Chunk chunk) {
    assertThat(chunk.rows().size()).isPositive().isEqualTo(chunk.keys().size());
    for (int i = 0; i < chunk.keys().size(); i++) {
      keyBytes.add(chunk.keys().copy(i));
      keys.add(new String(chunk.keys().copy(i), UTF_8));
      rows.add(new String(chunk.rows().copy(i), UTF_8));
    }
  }
}

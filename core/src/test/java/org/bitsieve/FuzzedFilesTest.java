package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.store.FilterUnavailableException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files from scripts/fuzz, whose checksums hold but whose content no writer would make. */
class FuzzedFilesTest {
  @ParameterizedTest
  @CsvSource({
    "rate-below-floor, the filter is full",
    "next-layer-too-large, the filter is full",
    "slot-outside-its-window, malformed"
  })
  void addingGivesAnErrorThatTheContractNames(String name, String message) throws IOException {
    MutableFilter filter =
        (MutableFilter) Bitsieve.load(Path.of("src/test/resources/fuzzed", name + ".sieve"));
    assertThatThrownBy(() -> filter.add(Fixtures.range(-20, 280), new boolean[300]))
        .isInstanceOfAny(FilterFullException.class, FilterUnavailableException.class)
        .hasMessageContaining(message);
  }
}

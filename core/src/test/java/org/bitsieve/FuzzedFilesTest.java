package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.store.FilterUnavailableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files from scripts/fuzz, whose checksums hold but whose content no writer would make. */
class FuzzedFilesTest {
  @ParameterizedTest
  @CsvSource({"rate-below-floor, the filter is full", "slot-outside-its-window, malformed"})
  void addingGivesAnErrorThatTheContractNames(String name, String message) throws IOException {
    MutableFilter filter =
        (MutableFilter) Bitsieve.load(Path.of("src/test/resources/fuzzed", name + ".sieve"));
    assertThatThrownBy(() -> filter.add(Fixtures.range(-20, 280), new boolean[300]))
        .isInstanceOfAny(FilterFullException.class, FilterUnavailableException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aHugeGrowthFactorAllocatesNothingHuge() throws IOException {
    MutableFilter filter =
        Bitsieve.load(
            Path.of("src/test/resources/fuzzed/next-layer-too-large.sieve"), MutableFilter.class);
    filter.addAll(Fixtures.range(-20, 280));

    assertThat(filter.health().bytes()).isLessThan(100_000);
  }
}

package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.store.FilterUnavailableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from scripts/fuzz, whose checksums hold but whose content no writer would make. */
class FuzzedFilesTest {
  @ParameterizedTest
  @ValueSource(strings = {"slot-outside-its-window", "slot-without-a-tag"})
  void anImpossibleSlotIsAnErrorThatTheContractNames(String name) throws IOException {
    MutableFilter filter = load(name);

    assertThatThrownBy(() -> filter.addAll(Fixtures.range(-20, 280)))
        .isInstanceOf(FilterUnavailableException.class)
        .hasMessageContaining("malformed");
  }

  @Test
  void aSliceWhoseRateIsBelowTheFloorIsFollowedByAnother() throws IOException {
    MutableFilter filter = load("rate-below-floor");
    filter.addAll(Fixtures.range(-20, 280));

    assertThat(Fixtures.present(filter, Fixtures.range(-20, 280))).isEqualTo(300);
  }

  private static MutableFilter load(String name) throws IOException {
    return Bitsieve.load(
        Path.of("src/test/resources/fuzzed", name + ".sieve"), MutableFilter.class);
  }

  @Test
  void aHugeGrowthFactorAllocatesNothingHuge() throws IOException {
    MutableFilter filter = load("next-layer-too-large");
    filter.addAll(Fixtures.range(-20, 280));

    assertThat(filter.health().bytes()).isLessThan(100_000);
  }
}

package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MergeableFilterContract;
import org.bitsieve.store.FilterUnavailableException;
import org.junit.jupiter.api.Test;

class LayeredFilterTest extends MergeableFilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.LAYERED);
  }

  /** The lower layer is spoiled, so every lookup that reaches it throws. */
  @Test
  void mostAbsentKeysNeverTouchTheLowerLayer() throws IOException {
    byte[] file = bytes(build(spec().withKeys(1_000_000).withFpp(1e-6), range(0, 1_000_000)));
    int pastTheTop = (6 * 1_000_000 / 8 / 65_536 + 1) * 65_536;
    Arrays.fill(file, pastTheTop, file.length - 1000, (byte) 0);
    Filter filter = Bitsieve.open(Files.write(dir.resolve("spoiled"), file));
    int touches = 0;
    for (long key = -20_000; key < 0; key++) {
      try {
        filter.mightContain(key);
      } catch (FilterUnavailableException e) {
        touches++;
      }
    }

    assertThat(touches).isBetween(1400, 2000);
  }
}

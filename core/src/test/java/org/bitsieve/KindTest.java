package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.bitsieve.Kind.Option;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.store.InvalidFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KindTest {
  @TempDir Path dir;

  private static FilterSpec spec(Kind kind) {
    FilterSpec spec = FilterSpec.of(kind).withKeys(100);
    return kind.has(Option.TTL) ? spec.withTtl(Duration.ofHours(1)) : spec;
  }

  private static Filter build(Kind kind) throws IOException {
    try (FilterBuilder<Filter> builder = spec(kind).builder()) {
      builder.add(new long[] {1});
      return builder.finish();
    }
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aFilterHasTheAbilitiesOfItsKind(Kind kind) throws IOException {
    Filter filter = build(kind);
    Set<Need> abilities = kind.abilities();

    assertThat(filter.kind()).isEqualTo(kind.toString());
    boolean rewrites = kind == Kind.EXACT;
    assertThat(rewrites || filter instanceof MutableFilter)
        .isEqualTo(abilities.contains(Need.ADDS));
    assertThat(rewrites || filter instanceof RemovableFilter)
        .isEqualTo(abilities.contains(Need.REMOVAL));
    assertThat(rewrites || filter instanceof MergeableFilter)
        .isEqualTo(abilities.contains(Need.MERGING));
    assertThat(filter.health().fpp() == 0).isEqualTo(abilities.contains(Need.EXACTNESS));
    if (filter instanceof MutableFilter) {
      MutableFilter empty =
          (kind.has(Option.GROWTH) ? spec(kind).withGrowth() : spec(kind)).create();
      assertThat(empty.grows()).isEqualTo(abilities.contains(Need.GROWTH));
      assertThat(empty.add(1)).isTrue();
    } else {
      assertThatIllegalStateException()
          .isThrownBy(spec(kind)::create)
          .withMessageContaining("builder()");
    }
  }

  @Test
  void aSpecRefusesAnOptionThatItsKindLacks() {
    FilterSpec bloom = FilterSpec.of(Kind.BLOOM);

    assertThatIllegalArgumentException()
        .isThrownBy(bloom::withGrowth)
        .withMessage("kind bloom has no growth option; it is for [scalable, cuckoo]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bloom.withTtl(Duration.ofDays(1)))
        .withMessageContaining("ttl");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bloom.withRange(0, 9))
        .withMessageContaining("range");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bloom.builder(RemovableFilter.class))
        .withMessage("kind bloom is not of type RemovableFilter");
  }

  @Test
  void aFileOpensAsTheTypeAskedForOrNamesItsKind() throws IOException {
    Path file = dir.resolve("f");
    build(Kind.CUCKOO).save(file);

    assertThat(Bitsieve.load(file, RemovableFilter.class).remove(1)).isTrue();
    assertThat(Bitsieve.open(file, CuckooFilter.class).layerCount()).isEqualTo(1);
    assertThatThrownBy(
            () ->
                Bitsieve.readFrom(
                    new ByteArrayInputStream(Files.readAllBytes(file)), MergeableFilter.class))
        .isInstanceOf(InvalidFileException.class)
        .hasMessageContaining("kind cuckoo, which is not of type MergeableFilter");
  }

  @Test
  void bitmapsMergeWithinTheirRange() {
    DenseBitmap small = DenseBitmap.create(0, 9);
    CompressedBitmap other = CompressedBitmap.create();
    other.add(5);
    small.merge(other);
    other.add(new long[] {6, 10}, new boolean[2]);

    assertThatIllegalArgumentException().isThrownBy(() -> small.merge(other));
    assertThat(small).containsExactly(5L);
  }
}

package org.bitsieve.bitmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.bytes;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.bitsieve.Bitsieve;
import org.bitsieve.store.Workspace;

/** Random operations on both forms, in memory and on disk, against a {@link TreeSet}. */
class BitmapModelTest {
  private static final long SPAN = 3 << 20;

  @Property(seed = "3", tries = 120, shrinking = ShrinkingMode.OFF)
  void behavesAsASortedSet(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    long[] origins = {
      Long.MIN_VALUE, -SPAN / 2, 12_345, (1L << 32) - SPAN / 2, Long.MAX_VALUE - SPAN
    };
    long origin = origins[random.nextInt(origins.length)];
    Workspace workspace = Workspace.defaults().withMemory(random.nextBoolean() ? 0 : 1 << 26);
    TreeSet<Long> model = new TreeSet<>();
    Bitmap set =
        random.nextBoolean()
            ? CompressedBitmap.create(workspace)
            : DenseBitmap.create(origin, origin + SPAN, workspace);

    for (int step = 0; step < 8; step++) {
      long[] values = values(random, origin);
      TreeSet<Long> others = new TreeSet<>(LongStream.of(values).boxed().toList());
      boolean[] changed = new boolean[values.length];
      switch (random.nextInt(8)) {
        case 0, 1 -> {
          set.add(values, changed);
          assertChanges(values, changed, model::add);
        }
        case 2 -> {
          set.remove(values, changed);
          assertChanges(values, changed, model::remove);
        }
        case 3 -> {
          set.and(setOf(values, random, workspace));
          model.retainAll(others);
        }
        case 4 -> {
          set.or(setOf(values, random, workspace));
          model.addAll(others);
        }
        case 5 -> {
          set.xor(setOf(values, random, workspace));
          others.stream().filter(value -> !model.remove(value)).toList().forEach(model::add);
        }
        case 6 -> {
          set.andNot(setOf(values, random, workspace));
          others.forEach(model::remove);
        }
        default ->
            set =
                random.nextBoolean()
                    ? set.copy()
                    : (Bitmap) Bitsieve.readFrom(new ByteArrayInputStream(bytes(set)), workspace);
      }
      assertThat(members(set).equals(new ArrayList<>(model))).as("step %d", step).isTrue();
      assertThat(set.count()).isEqualTo(model.size());
      set.mightContain(values, changed);
      assertChanges(values, changed, model::contains);
    }

    ByteArrayOutputStream portable = new ByteArrayOutputStream();
    RoaringFormat.ROARING64.write(set, portable);
    Bitmap back =
        RoaringFormat.ROARING64.read(
            "", new ByteArrayInputStream(portable.toByteArray()), workspace);
    assertThat(members(back).equals(new ArrayList<>(model))).isTrue();
  }

  @Property(seed = "3", tries = 30, shrinking = ShrinkingMode.OFF)
  void buildsOneFileAtEveryBudget(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    int shift = random.nextInt(50);
    long[] values = random.longs(random.nextInt(40_000)).map(value -> value >> shift).toArray();
    Bitmap tiny = built(values, Workspace.defaults().withMemory(0));

    assertThat(members(tiny).equals(LongStream.of(values).sorted().distinct().boxed().toList()))
        .isTrue();
    assertThat(bytes(tiny)).isEqualTo(bytes(built(values, Workspace.defaults())));
  }

  private static void assertChanges(long[] values, boolean[] actual, Predicate<Long> model) {
    boolean[] expected = new boolean[values.length];
    for (int i = 0; i < values.length; i++) {
      expected[i] = model.test(values[i]);
    }
    assertThat(actual).isEqualTo(expected);
  }

  /** Scattered values, a dense cluster or a run, so that every kind of container comes up. */
  private static long[] values(SplittableRandom random, long origin) {
    long start = origin + random.nextInt(4) * ((SPAN - 20_000) / 3);
    return switch (random.nextInt(4)) {
      case 0 -> random.longs(random.nextInt(30), 0, SPAN + 1).map(i -> origin + i).toArray();
      case 1 -> random.longs(8000, 0, 20_000).map(i -> start + i).toArray();
      case 2 -> LongStream.range(start, start + random.nextInt(9000)).toArray();
      default -> new long[] {origin, origin + SPAN, start, start};
    };
  }

  private static Bitmap setOf(long[] values, SplittableRandom random, Workspace workspace)
      throws IOException {
    if (values.length == 0 || random.nextBoolean()) {
      return built(values, workspace);
    }
    var extent = LongStream.of(values).summaryStatistics();
    DenseBitmap dense = DenseBitmap.create(extent.getMin(), extent.getMax());
    LongStream.of(values).forEach(dense::add);
    return dense;
  }

  private static Bitmap built(long[] values, Workspace workspace) throws IOException {
    try (Bitmap.Builder builder = Bitmap.builder(workspace)) {
      builder.add(values);
      return builder.finish();
    }
  }

  private static List<Long> members(Bitmap set) {
    List<Long> members = new ArrayList<>();
    set.forEach(members::add);
    return members;
  }
}

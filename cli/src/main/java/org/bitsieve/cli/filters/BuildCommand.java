package org.bitsieve.cli.filters;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.Need;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.RoaringFormat;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.FilterOutput;
import org.bitsieve.cli.console.OldFile;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.spi.Shares;
import org.bitsieve.spi.StateFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Build a filter from files of keys.",
    footer = {
      "  bitsieve build urls.txt -o urls.sieve",
      "  bitsieve build users.csv.gz --column email --fpp 0.1%% -o users.sieve",
      "  bitsieve build blocks.txt --as ip -o blocked.sieve",
      "  bitsieve build blocked.txt --as ip --comment '#' -o blocked.sieve"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
public final class BuildCommand extends Subcommand {
  @Parameters(paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The filter file to write.")
  Path output;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "${COMPLETION-CANDIDATES} (default: bloom with --keys, else scalable).")
  @Nullable Kind kind;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Converters.Rate.class,
      description = "The highest false-positive rate, such as 0.001 or 0.1%% (default: 1%%).")
  double fpp = 0.01;

  @Option(
      names = "--keys",
      paramLabel = "N",
      converter = Converters.Count.class,
      description =
          "The capacity in distinct keys, such as 100M (default: as many as the input has).")
  @Nullable Long keys;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description =
          "The hash's seed (default: "
              + KeyHasher.DEFAULT_SEED
              + "). Filters merge only with the same seed.")
  long seed = KeyHasher.DEFAULT_SEED;

  @Option(names = "--grow", description = "Let a cuckoo filter grow past --keys.")
  boolean grow;

  @Option(
      names = "--ttl",
      paramLabel = "TIME",
      description = "Build an expiring filter, whose keys last this long, such as 90s or 1h.")
  @Nullable Duration ttl;

  @Option(
      names = "--range",
      paramLabel = "MIN..MAX",
      description = "Build a dense bitmap of these integers, with no sorting.")
  Converters.@Nullable Bounds range;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Build a bitmap from portable roaring32 or roaring64 files.")
  @Nullable RoaringFormat format;

  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  public int run(Console console) throws IOException {
    keyOptions.inheritFrom(inputs);
    // A line of spaces is no integer, but a blank line.
    KeyHasher options =
        kind() == Kind.BITMAP ? keyOptions.hasher().withTrim(true) : keyOptions.hasher();
    Inputs source = Inputs.ofKeys(console, inputs, input.format(options), memory.whole());
    KeyHasher stored = keyOptions.hasher().withSeed(seed).withOwnNotes();
    Shapes.record(stored, source, input, /* withNames= */ false);
    Filter filter;
    // The file is claimed first, so that a bad path fails before a long read and not after it.
    try (OutputFile file = FilterOutput.begin(console, output);
        FilterBuilder<?> builder = spec(stored).builder()) {
      for (String name : source.names()) {
        if (OldFile.is(output, name) && !keepsKeysOfOutput()) {
          throw OldFile.loses(output, "its keys as they are now");
        }
      }
      if (format != null && builder instanceof Bitmap.Builder bitmap) {
        addRoaring(console, source.names(), format, bitmap);
      } else {
        (isMultiset() ? source.asSet(keyOptions.hasher(), memory.workspace()) : source)
            .feed(builder::add);
      }
      filter = builder.finish();
      filter.writeTo(file.output());
      file.commit();
    } catch (FilterFullException e) {
      throw new IllegalStateException(
          Text.full(e) + "; raise --keys, or leave it out to fit the filter to the input", e);
    }
    long blank = source.counts().withoutKey();
    String first = console.errIsTerminal() ? source.firstKey() : null;
    console.note(
        Text.summary(output, filter)
            + (blank > 0 && input.takesFields()
                ? "; " + Text.count(blank, "row") + " with no key"
                : "")
            + (first == null ? "" : "; first key " + first)
            + (source.hasBlocks() && stored.type() == null ? "; " + Text.BLOCKS : ""));
    return 0;
  }

  /**
   * An exact index that is rebuilt with the same key options is the only input that stays whole,
   * unless it has times.
   */
  private boolean keepsKeysOfOutput() throws IOException {
    KeyHasher options = keyOptions.hasher();
    return kind() == Kind.EXACT
        && Disk.isFilter(output)
        && Bitsieve.open(output) instanceof ExactIndex index
        && StateFile.runsOf(index).stream().allMatch(run -> run.time() == null)
        && index.hasher().including(options).equals(index.hasher());
  }

  private void addRoaring(
      Console console, List<String> names, RoaringFormat roaring, Bitmap.Builder builder)
      throws IOException {
    for (String name : names) {
      try (InputStream in = name.equals("-") ? console.in() : new FileInputStream(name)) {
        builder.addAll(roaring.read(Inputs.source(console, name).name(), in, memory.workspace()));
      } catch (IndexOutOfBoundsException e) {
        throw new IllegalArgumentException(name + ": " + e.getMessage() + "; widen --range", e);
      }
    }
  }

  /** The kind that was named, or else the one that the other flags imply. */
  private Kind kind() {
    Kind implied =
        format != null || range != null
            ? Kind.BITMAP
            : ttl != null ? Kind.EXPIRING : keys != null && !grow ? Kind.BLOOM : Kind.SCALABLE;
    return kind != null ? kind : implied;
  }

  /** Tells whether the filter would count a repeated line twice. */
  private boolean isMultiset() {
    return kind().is(RemovableHashFilter.class);
  }

  private FilterSpec spec(KeyHasher hasher) {
    Kind kind = kind();
    if ((format != null || range != null) && !kind.has(Kind.Option.RANGE)) {
      throw new IllegalArgumentException("--format and --range go with --kind bitmap");
    }
    if ((ttl != null) != kind.has(Kind.Option.TTL)) {
      throw new IllegalArgumentException(
          ttl == null
              ? "--kind expiring needs --ttl, such as --ttl 1h"
              : "--ttl needs --kind expiring");
    }
    if (grow && !kind.abilities().contains(Need.GROWTH)) {
      throw new IllegalArgumentException("kind " + kind + " cannot grow; use scalable or cuckoo");
    }
    FilterSpec spec =
        FilterSpec.of(kind)
            .withFpp(fpp)
            .withHasher(hasher)
            .withWorkspace(isMultiset() ? Shares.stage(memory.workspace()) : memory.workspace());
    spec = range == null ? spec : spec.withRange(range.min(), range.max());
    spec = ttl == null ? spec : spec.withTtl(ttl);
    spec = grow && kind.has(Kind.Option.GROWTH) ? spec.withGrowth() : spec;
    return keys == null ? spec : spec.withKeys(keys);
  }
}

package org.bitsieve.cli.options;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.filter.Filter;
import org.bitsieve.formats.BlockFilter;
import org.bitsieve.formats.GuavaFormat;
import org.bitsieve.formats.KeyType;
import org.bitsieve.formats.SparkFormat;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make a command's FILE another tool's filter. */
public final class FormatOptions {
  /** A block's filter is a few tens of kilobytes. */
  private static final int MAX_BLOCK_FILTER_BYTES = 16 << 20;

  private static final Pattern HEX_TEXT =
      Pattern.compile("(?:\u00EF\u00BB\u00BF)?\\s*+(\\p{XDigit}++)\\s*+");

  enum Format {
    GUAVA,
    SPARK,
    BIP158;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "FILE is another tool's filter: guava, spark or bip158.")
  public @Nullable Format format;

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      description = "What was put into a guava or spark filter: utf8, utf16, int or long.")
  @Nullable KeyType keyType;

  @Option(
      names = "--block-hash",
      paramLabel = "HASH",
      description = "The hash of a bip158 filter's block. Keys are then scripts in hexadecimal.")
  @Nullable String blockHash;

  /** Runs a command on the filter, of whichever source; {@code looksUp} if it asks for keys. */
  public int with(String file, RedisOptions redis, boolean looksUp, RedisOptions.Use use)
      throws IOException {
    if ((keyType != null && format != Format.GUAVA && format != Format.SPARK)
        || (blockHash != null && format != Format.BIP158)) {
      throw new IllegalArgumentException(
          "--key-type is for --format guava or spark, and --block-hash for --format bip158");
    }
    if (format == null) {
      return redis.with(file, use);
    }
    if (redis.url != null) {
      throw new IllegalArgumentException("--format is for files, so it cannot go with --redis");
    }
    if (looksUp && keyType == null && blockHash == null) {
      throw new IllegalArgumentException(
          format == Format.BIP158
              ? "a bip158 filter does not record its block; give --block-hash"
              : "a "
                  + format
                  + " filter does not record how its keys were encoded; give --key-type "
                  + (format == Format.GUAVA ? "utf8, utf16, int or long" : "utf8, int or long"));
    }
    KeyType type = Objects.requireNonNullElse(keyType, KeyType.UTF8);
    return use.apply(
        switch (format) {
          case GUAVA -> GuavaFormat.read(Path.of(file), type);
          case SPARK -> SparkFormat.read(Path.of(file), type);
          case BIP158 -> readBlockFilter(file);
        });
  }

  /** A node gives it as hexadecimal text or as bytes, and no filter's bytes are all such digits. */
  private Filter readBlockFilter(String file) throws IOException {
    if (Files.isDirectory(Path.of(file))) {
      throw new InvalidFileException(file, "this is a folder, not a filter");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      bytes = in.readNBytes(MAX_BLOCK_FILTER_BYTES + 1);
    }
    if (bytes.length > MAX_BLOCK_FILTER_BYTES) {
      throw new InvalidFileException(file, "at over 16 MiB it is too large for a block's filter");
    }
    String hash = Objects.requireNonNullElse(blockHash, "0".repeat(64));
    if (!hash.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException("--block-hash needs 64 hexadecimal digits");
    }
    Matcher text = HEX_TEXT.matcher(new String(bytes, ISO_8859_1));
    if (text.matches() && text.group(1).length() % 2 != 0) {
      throw new InvalidFileException(file, "it is cut short in the middle of a byte");
    }
    try {
      byte[] filter = text.matches() ? HexFormat.of().parseHex(text.group(1)) : bytes;
      return BlockFilter.parse(hash, filter).forHexScripts();
    } catch (IllegalArgumentException e) {
      throw new InvalidFileException(
          file, e.getMessage() + "; give the filter alone, as bytes or in hexadecimal");
    }
  }
}

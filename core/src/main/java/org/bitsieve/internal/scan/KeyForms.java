package org.bitsieve.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** The byte strings under which a database may have a key, for each type of column. */
public final class KeyForms {
  private static final Set<Integer> INTEGERS =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
  private static final Set<Integer> TEXTS = Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR);
  private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]{1,100}");
  private static final Pattern UUID_PUNCTUATION = Pattern.compile("[-{}]");
  private static final int UUID_BYTES = 16;

  private KeyForms() {}

  /** Without a normalizer, a text column's equalities are taken from the database. */
  public static Function<Object, List<byte[]>> of(
      Session session, KeyColumns columns, @Nullable UnaryOperator<String> normalizer)
      throws SQLException {
    List<Function<Object, List<byte[]>>> each = new ArrayList<>();
    for (Column column : columns.all) {
      each.add(of(session, columns, column, normalizer));
    }
    return each.size() == 1 ? each.get(0) : key -> compound(key, each);
  }

  private static Function<Object, List<byte[]>> of(
      Session session,
      KeyColumns columns,
      Column column,
      @Nullable UnaryOperator<String> normalizer)
      throws SQLException {
    String type = column.typeName();
    if (columns.hasKnownSpellings(column)) {
      if (type.equals("uuid")) {
        return key -> uuid(key, normalizer == null ? UnaryOperator.identity() : normalizer);
      } else if (type.equals("citext") || TEXTS.contains(column.type())) {
        Function<String, List<String>> spellings =
            Collation.of(session, columns, column, normalizer);
        return key ->
            columns.comparesTextAsNumber() && key instanceof Number
                ? List.of()
                : text(key, spellings);
      } else if (INTEGERS.contains(column.type())) {
        return KeyForms::integer;
      } else if (column.isBinary()) {
        int width = type.equals("binary") ? column.precision() : 0;
        return key -> binary(key, width);
      }
    }
    throw new IllegalArgumentException(
        "%s.%s is of type %s, whose values have no single form as a key"
            .formatted(columns.table, column.quoted(), type));
  }

  /** Returns every combination of the forms of a list's parts. */
  private static List<byte[]> compound(Object key, List<Function<Object, List<byte[]>>> columns) {
    if (!(key instanceof List<?> parts) || parts.size() != columns.size()) {
      throw new IllegalArgumentException(
          "a key of " + columns.size() + " columns is a List of as many values");
    }
    List<Object[]> combinations = List.<Object[]>of(new Object[parts.size()]);
    for (int i = 0; i < parts.size(); i++) {
      List<Object[]> longer = new ArrayList<>();
      for (byte[] form :
          parts.get(i) == null ? List.<byte[]>of() : columns.get(i).apply(parts.get(i))) {
        for (Object[] start : combinations) {
          longer.add(start.clone());
          longer.get(longer.size() - 1)[i] = form;
        }
      }
      combinations = longer;
    }
    return combinations.stream().map(Key::of).toList();
  }

  /** For a source of any type. */
  public static List<byte[]> normalized(Object key, UnaryOperator<String> normalizer) {
    String text = text(key);
    return List.of(Key.of(text == null ? key : normalizer.apply(text)));
  }

  /** A database finds row 42 by "042". MariaDB also does by "42abc", which has no form here. */
  private static List<byte[]> integer(Object key) {
    if (key instanceof Long || key instanceof Integer) {
      return List.of(key.toString().getBytes(UTF_8));
    }
    String text = text(key);
    return text != null && INTEGER.matcher(text.strip()).matches()
        ? List.of(new BigInteger(text.strip()).toString().getBytes(UTF_8))
        : List.of();
  }

  private static List<byte[]> text(Object key, Function<String, List<String>> spellings) {
    String text = text(key);
    return text == null
        ? List.of()
        : spellings.apply(text).stream().map(one -> one.getBytes(UTF_8)).toList();
  }

  private static List<byte[]> uuid(Object key, UnaryOperator<String> normalizer) {
    UUID uuid = key instanceof byte[] b && b.length == UUID_BYTES ? uuidOf(b) : parseUuid(key);
    return uuid == null ? List.of() : normalized(uuid, normalizer);
  }

  /** {@code width} is the length to which the column pads its values, or 0. */
  private static List<byte[]> binary(Object key, int width) {
    List<byte[]> forms = new ArrayList<>();
    UUID uuid = key instanceof byte[] ? null : parseUuid(key);
    if (uuid != null) {
      long high = uuid.getMostSignificantBits();
      forms.add(bytesOf(high, uuid));
      // MySQL's UUID_TO_BIN(uuid, 1) stores the first three groups in reverse order.
      forms.add(bytesOf(high << 48 | (high & 0xFFFF_0000L) << 16 | high >>> 32, uuid));
    }
    if (key instanceof byte[] || key instanceof CharSequence || key instanceof UUID) {
      byte[] bytes = Key.of(key);
      if (uuid == null || width != UUID_BYTES) {
        forms.add(bytes.length < width ? Arrays.copyOf(bytes, width) : bytes);
      }
    }
    return forms;
  }

  /** Returns a key's text, or null if it has none. */
  private static @Nullable String text(Object key) {
    if (key instanceof byte[] bytes) {
      String text = new String(bytes, UTF_8);
      return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }
    boolean hasText = key instanceof CharSequence || key instanceof UUID || isInteger(key);
    return hasText ? key.toString() : null;
  }

  public static boolean isInteger(Object key) {
    return key instanceof Long
        || key instanceof Integer
        || key instanceof Short
        || key instanceof Byte
        || key instanceof BigInteger;
  }

  /** A database also takes a UUID in capitals, in braces, or without its hyphens. */
  private static @Nullable UUID parseUuid(Object key) {
    if (key instanceof UUID uuid) {
      return uuid;
    }
    String text = text(key);
    String digits = text == null ? "" : UUID_PUNCTUATION.matcher(text.strip()).replaceAll("");
    return digits.length() == 2 * UUID_BYTES && digits.chars().allMatch(HexFormat::isHexDigit)
        ? uuidOf(HexFormat.of().parseHex(digits))
        : null;
  }

  private static UUID uuidOf(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(bytes);
    return new UUID(words.getLong(), words.getLong());
  }

  private static byte[] bytesOf(long high, UUID uuid) {
    return ByteBuffer.allocate(UUID_BYTES)
        .putLong(high)
        .putLong(uuid.getLeastSignificantBits())
        .array();
  }
}

package org.bitsieve.input.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.input.stream.BulkInputStream;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields of the JSON values on an array's lines. To make a parser takes longer than to parse
 * a line, so one serves until a line is bad. Its input ends with each line, so no value runs into
 * the next. Not thread-safe.
 */
final class JsonFields implements Closeable {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          // Python writes NaN and Infinity.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Block.MAX_ROW).build())
          .build();

  /** A line that has no usable key. */
  static final class BadLine extends Exception {
    BadLine(String problem) {
      super(problem, null, false, false);
    }
  }

  private final byte[] data;
  private @Nullable JsonParser parser;

  /** What the parser has yet to take of the line. */
  private int next;

  private int end;

  /** How many bytes it has taken of all its lines. */
  private long taken;

  JsonFields(byte[] data) {
    this.data = data;
  }

  private final class Line extends BulkInputStream {
    @Override
    public int read(byte[] into, int offset, int length) {
      int count = Math.min(length, end - next);
      System.arraycopy(data, next, into, offset, count);
      next += count;
      taken += count;
      return count > 0 ? count : -1;
    }

    @Override
    public void close() {}
  }

  /** Appends the text of a line's field to a list, and tells whether the line has that field. */
  @SuppressWarnings("UnusedException") // The message says all that a user can act on.
  boolean read(int from, int to, JsonPointer pointer, ByteSlices fields)
      throws IOException, BadLine {
    next = from;
    end = to;
    JsonParser json = parser != null ? parser : start();
    boolean canGoOn = false;
    try {
      boolean isFound = json.nextToken() != null && find(json, pointer, fields);
      // Nearly every line ends with a bracket. To ask for another token would end the parser's
      // input.
      canGoOn =
          json.hasCurrentToken()
              && json.currentToken().isStructEnd()
              && isBlank(next - (int) (taken - json.currentLocation().getByteOffset()), to);
      if (!canGoOn && json.nextToken() != null) {
        throw new BadLine("more than one JSON value");
      }
      return isFound;
    } catch (StreamConstraintsException e) {
      throw new BadLine("a JSON name, number or key is too long, or nested too deep");
    } catch (JsonProcessingException e) {
      // What the library adds in brackets is about its own settings.
      throw new BadLine(
          "not one whole JSON value (" + e.getOriginalMessage().split(" \\(|: ", 2)[0] + ")");
    } finally {
      if (!canGoOn) {
        close();
      }
    }
  }

  private JsonParser start() throws IOException {
    taken = 0;
    parser = JSON.createParser(new Line());
    return parser;
  }

  private boolean isBlank(int from, int to) {
    return Bytes.skipBlanks(data, from, to) == to;
  }

  /** Reads the current value to its end, and appends what {@code rest} points to within it. */
  private static boolean find(JsonParser json, JsonPointer rest, ByteSlices fields)
      throws IOException, BadLine {
    if (rest.matches()) {
      appendText(json, fields);
      return true;
    }
    boolean isFound = false;
    if (json.currentToken().isStructStart()) {
      for (int i = 0; !json.nextToken().isStructEnd(); i++) {
        boolean named = json.currentToken() == JsonToken.FIELD_NAME;
        JsonPointer inner = named ? rest.matchProperty(json.currentName()) : rest.matchElement(i);
        if (named) {
          json.nextToken();
        }
        if (inner == null) {
          json.skipChildren();
        } else if (find(json, inner, fields)) {
          if (isFound) {
            throw new BadLine("the field occurs twice");
          }
          isFound = true;
        }
      }
    }
    return isFound;
  }

  /** A null, or the NaN that pandas has for one, is blank. */
  private static void appendText(JsonParser json, ByteSlices fields) throws IOException, BadLine {
    if (json.currentToken().isStructStart()) {
      throw new BadLine("the field is an object or an array, not a value");
    }
    String text = json.getText();
    if (json.currentToken() != JsonToken.VALUE_STRING
        && (text.equals("null") || text.equals("NaN"))) {
      fields.appendSpace(0);
      return;
    }
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new BadLine("the field has half a surrogate pair, which is not text");
      }
    }
    fields.append(bytes, 0, bytes.length);
  }

  @Override
  public void close() throws IOException {
    if (parser != null) {
      parser.close();
      parser = null;
    }
  }
}

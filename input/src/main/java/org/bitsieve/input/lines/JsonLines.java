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
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.Options;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** Takes the key from fields of the JSON value on each line. */
public final class JsonLines extends TextFormat implements TextFormat.Parser {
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
  private static final class BadLine extends Exception {
    BadLine(String problem) {
      super(problem, null, false, false);
    }
  }

  private final List<JsonPointer> pointers;
  private final int[] allFields;
  private final boolean oneIsEnough;

  /** If one field is enough, the others count as blank where they are missing. */
  public JsonLines(Options options, List<String> pointers, boolean oneIsEnough) {
    super(options);
    this.oneIsEnough = oneIsEnough;
    this.pointers = pointers.stream().map(JsonPointer::compile).toList();
    allFields = IntStream.range(0, pointers.size()).toArray();
  }

  @Override
  protected Parser begin(Block first, BlockReader more) throws IOException {
    first.layout().isJson = true;
    int line = options.orList() ? more.nextContent(first, 0) : -1;
    return line < 0 || "{[".indexOf(firstCharacter(first, line)) >= 0
        ? this
        : PlainLines.unlessStructured(options, "");
  }

  private static byte firstCharacter(Block block, int line) {
    return block.data[Bytes.skipBlanks(block.data, line, block.end)];
  }

  @Override
  public void parse(Block block) throws IOException {
    ByteSlices fields = new ByteSlices();
    for (int line = 0; line < block.end; line = block.lineFeed(line) + 1) {
      int from = block.afterMark(line);
      int to = block.lineEnd(from);
      if (block.hasContent(from, to) && block.isText(from, to)) {
        fields.clear();
        try {
          int missing = 0;
          for (JsonPointer pointer : pointers) {
            byte[] field = read(block.data, from, to, pointer);
            if (field != null) {
              fields.append(field, 0, field.length);
            } else if (oneIsEnough && ++missing < pointers.size()) {
              fields.appendSpace(0);
            } else {
              throw new BadLine("the field " + pointer + " is missing");
            }
          }
          block.add(from, to, fields, allFields);
        } catch (BadLine e) {
          String remedy =
              firstCharacter(block, from) == '['
                  ? "if the file is one JSON array, turn it into lines with jq -c '.[]'"
                  : "check {jsonFields} and {comment}";
          block.reject(from, to, "%s; " + remedy, String.valueOf(e.getMessage()));
        }
      }
    }
  }

  @SuppressWarnings("UnusedException") // The message says all that a user can act on.
  private static byte @Nullable [] read(byte[] data, int from, int to, JsonPointer pointer)
      throws IOException, BadLine {
    try (JsonParser json = JSON.createParser(data, from, to - from)) {
      json.nextToken();
      byte[] field = find(json, pointer);
      if (json.nextToken() != null) {
        throw new BadLine("more than one JSON value");
      }
      return field;
    } catch (StreamConstraintsException e) {
      throw new BadLine("a JSON name, number or key is too long, or nested too deep");
    } catch (JsonProcessingException e) {
      // What the library adds in brackets is about its own settings.
      throw new BadLine(
          "not one whole JSON value (" + e.getOriginalMessage().split(" \\(|: ", 2)[0] + ")");
    }
  }

  /** Reads the current value to its end, and returns what {@code rest} points to within it. */
  private static byte @Nullable [] find(JsonParser json, @Nullable JsonPointer rest)
      throws IOException, BadLine {
    byte[] found = null;
    if (rest == null) {
      json.skipChildren();
    } else if (rest.matches()) {
      found = text(json);
    } else if (json.currentToken().isStructStart()) {
      for (int i = 0; !json.nextToken().isStructEnd(); i++) {
        boolean named = json.currentToken() == JsonToken.FIELD_NAME;
        JsonPointer inner = named ? rest.matchProperty(json.currentName()) : rest.matchElement(i);
        if (named) {
          json.nextToken();
        }
        byte[] here = find(json, inner);
        if (here != null && found != null) {
          throw new BadLine("the field occurs twice");
        }
        found = here != null ? here : found;
      }
    }
    return found;
  }

  /** A null, or the NaN that pandas has for one, is blank. */
  private static byte[] text(JsonParser json) throws IOException, BadLine {
    if (json.currentToken().isStructStart()) {
      throw new BadLine("the field is an object or an array, not a value");
    }
    String text = json.getText();
    if (json.currentToken() != JsonToken.VALUE_STRING
        && (text.equals("null") || text.equals("NaN"))) {
      return new byte[0];
    }
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      if (text.codePointAt(i) >> 11 == Character.MIN_SURROGATE >> 11) {
        throw new BadLine("the field has half a surrogate pair, which is not text");
      }
    }
    return text.getBytes(UTF_8);
  }
}

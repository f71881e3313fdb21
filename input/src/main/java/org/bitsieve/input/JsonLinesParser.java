package org.bitsieve.input;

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
import org.jspecify.annotations.Nullable;

/** Takes the key from one field of the JSON value on each line. */
final class JsonLinesParser implements RecordParser {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          // Python writes NaN and Infinity; they do no harm in a field that is not the key.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Chunk.MAX_ASSEMBLED).build())
          .build();

  private final InputFormat format;
  private final JsonPointer pointer;

  JsonLinesParser(InputFormat format) {
    this.format = format;
    this.pointer = JsonPointer.compile(format.jsonField);
  }

  @Override
  public void parse(Chunk chunk) throws IOException {
    Block block = chunk.block;
    byte[] data = block.data;
    for (int from = 0; from < block.end; ) {
      int lineFeed = block.lineFeed(from);
      int to = Bytes.stripEnd(data, from, lineFeed, '\r');
      if (Bytes.skipBlanks(data, from, to) < to && !format.isComment(data, from, to)) {
        if (!format.raw) {
          block.requireUtf8(from, to);
        }
        new Line(block, from, to).addTo(chunk);
      }
      from = lineFeed + 1;
    }
  }

  /** The search for the key in one line. */
  private final class Line {
    private final Block block;
    private final int from;
    private final int to;
    private byte @Nullable [] key;
    private int keyOffset;
    private int keyLength;

    Line(Block block, int from, int to) {
      this.block = block;
      this.from = from;
      this.to = to;
    }

    void addTo(Chunk chunk) throws IOException {
      try (JsonParser json = JSON.createParser(block.data, from, to - from)) {
        json.nextToken();
        visit(json, pointer);
        if (json.nextToken() != null) {
          throw block.error(from, "more than one JSON value; put each on a line of its own");
        }
      } catch (StreamConstraintsException e) {
        throw block
            .error(
                from,
                "a JSON name, number or escaped key is too long, or nested too deep; shorten it")
            .causedBy(e);
      } catch (JsonProcessingException e) {
        // What the library adds in brackets is about its own settings.
        String cause = e.getOriginalMessage().split(" \\(|: ", 2)[0];
        throw block.error(from, "malformed JSON (" + cause + "); " + remedy()).causedBy(e);
      }
      if (key == null) {
        throw fieldError(
            "is missing; " + (isArray() ? remedy() : "check --json-field, or drop such lines"));
      }
      chunk.add(from, to, key, keyOffset, keyLength);
    }

    /** Reads the current value to its end, taking the key from {@code rest} within it. */
    private void visit(JsonParser json, @Nullable JsonPointer rest) throws IOException {
      if (rest == null) {
        json.skipChildren();
      } else if (rest.matches()) {
        take(json);
      } else if (json.isExpectedStartObjectToken()) {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          visit(json, rest.matchProperty(name));
        }
      } else if (json.isExpectedStartArrayToken()) {
        for (int i = 0; json.nextToken() != JsonToken.END_ARRAY; i++) {
          visit(json, rest.matchElement(i));
        }
      }
    }

    private void take(JsonParser json) throws IOException {
      JsonToken token = json.currentToken();
      if (key != null) {
        throw fieldError("occurs twice; keep one");
      } else if (token == JsonToken.VALUE_NULL || json.isNaN()) {
        throw fieldError("is " + json.getText() + ", which is no key; drop such lines");
      } else if (token.isStructStart()) {
        throw fieldError("is an object or an array; point --json-field at a value within it");
      } else if (token != JsonToken.VALUE_STRING || !takeUnescapedString(json)) {
        takeText(json.getText());
      }
    }

    /** A string with no escape is its own UTF-8, and need not be decoded. */
    private boolean takeUnescapedString(JsonParser json) {
      int start = from + (int) json.currentTokenLocation().getByteOffset() + 1;
      int quote = Bytes.indexOf(block.data, start, to, (byte) '"');
      if (Bytes.contains(block.data, start, quote, '\\')) {
        return false;
      }
      key = block.data;
      keyOffset = start;
      keyLength = quote - start;
      return true;
    }

    private void takeText(String text) throws InputException {
      for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
        if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
          throw fieldError("has half a surrogate pair, which is not text; mend the \\u escape");
        }
      }
      key = text.getBytes(UTF_8);
      keyLength = key.length;
    }

    private boolean isArray() {
      return block.data[Bytes.skipBlanks(block.data, from, to)] == '[';
    }

    private String remedy() {
      return isArray()
          ? "if the file is one JSON array, turn it into lines with jq -c '.[]'"
          : "each line must be one whole JSON value, or a comment named with --comment";
    }

    private InputException fieldError(String problem) {
      return block.error(from, "the field " + pointer + " " + problem);
    }
  }
}

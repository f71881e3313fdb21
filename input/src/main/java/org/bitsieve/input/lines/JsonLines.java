package org.bitsieve.input.lines;

import com.fasterxml.jackson.core.JsonPointer;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.Options;
import org.bitsieve.key.ByteSlices;

/** Takes the key from fields of the JSON value on each line. */
public final class JsonLines extends TextFormat implements TextFormat.Parser {
  private final JsonPointer[] pointers;
  private final int[] allFields;
  private final boolean oneIsEnough;

  /** If one field is enough, the others count as blank where they are missing. */
  public JsonLines(Options options, List<String> pointers, boolean oneIsEnough) {
    super(options);
    this.oneIsEnough = oneIsEnough;
    this.pointers = pointers.stream().map(JsonPointer::compile).toArray(JsonPointer[]::new);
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
    try (JsonFields json = new JsonFields(block.data)) {
      parse(block, json);
    }
  }

  private void parse(Block block, JsonFields json) throws IOException {
    ByteSlices fields = new ByteSlices();
    int lines = 0;
    for (int line = 0, lineFeed; line < block.end; line = lineFeed + 1, lines++) {
      lineFeed = block.lineFeed(line);
      int from = block.afterMark(line);
      int to = Bytes.stripEnd(block.data, from, lineFeed, '\r');
      if (block.hasContent(from, to) && block.isText(from, to)) {
        fields.clear();
        try {
          int missing = 0;
          for (JsonPointer pointer : pointers) {
            if (!json.read(from, to, pointer, fields)) {
              if (!oneIsEnough || ++missing == pointers.length) {
                throw new JsonFields.BadLine("the field " + pointer + " is missing");
              }
              fields.appendSpace(0);
            }
          }
          block.add(from, to, fields, allFields);
        } catch (JsonFields.BadLine e) {
          String remedy =
              firstCharacter(block, from) == '{' && to - from == 1
                  ? "if each value takes several lines, join them with jq -c ."
                  : firstCharacter(block, from) == '['
                      ? "if the file is one JSON array, turn it into lines with jq -c '.[]'"
                      : "check {jsonFields} and {comment}";
          block.reject(from, to, "%s; " + remedy, String.valueOf(e.getMessage()));
        }
      }
    }
    block.lines = lines;
  }
}

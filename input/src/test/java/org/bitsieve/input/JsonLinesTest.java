package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.input.Reading.assertRefused;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest {
  @Test
  void takesScalarsAsTheirTextAndKeepsLines() throws IOException {
    List<String> values =
        List.of("\"café\"", " \"a\\n\\u00e9\\ud83d\\ude00\\\"\"", "42", "1.50", "true", "\"\"");
    List<String> rows =
        values.stream()
            .map(v -> " {\"id\":[{\"id\":0}], \"user\": {\"id\":" + v + ",\"z\":1}}")
            .toList();

    Reading reading =
        Reading.of(field("/user/id").keepRowsWithoutKey(true), String.join("\r\n \n", rows));

    assertThat(reading.keys).containsExactly("café", "a\né😀\"", "42", "1.50", "true", "");
    assertThat(reading.rows).isEqualTo(rows);
  }

  @Test
  void followsArrayIndexesAndEscapedNames() throws IOException {
    assertThat(Reading.of(field("/a~1b/1"), "{\"a/b\":[\"x\", \"y\"]}").keys).containsExactly("y");
  }

  @Test
  void takesNullAndNanForNoKey() throws IOException {
    assertThat(Reading.of(field("/id"), "{\"n\":NaN,\"id\":1e999}").keys).containsExactly("1e999");
    assertThat(Reading.of(field("/id"), "{\"id\":NaN}\n{\"id\":null}\n{\"id\":\"null\"}").keys)
        .containsExactly("null");
  }

  @Test
  void saysHowToReadAFileThatIsOneArray() {
    assertRefused(field("/id"), "[{\"id\":1}]", "jq -c");
    assertRefused(field("/id"), "[\n{\"id\":1}\n]", "jq -c");
  }

  @Test
  void refusesAFieldThatIsNoKey() {
    String good = "{\"id\":1}\n";
    assertRefused(
        field("/id"), good.repeat(50_000) + "{\"ID\":1}", "line 50001:", "/id is missing");
    assertRefused(field("/id"), good + "{\"id\":{}}", "line 2:", "object");
    assertRefused(field("/id"), good + "{\"id\":1,\"id\":2}", "line 2:", "twice");
    assertRefused(field("/id"), good + "{\"id\":" + "9".repeat(2000) + "}", "line 2:", "too long");
    assertRefused(field("/id"), good + "{\"id\":\"\\ud83d\"}", "line 2:", "surrogate");
    assertRefused(field("/id"), (good + "{\"id\":\"é\"}").getBytes(ISO_8859_1), "line 2:", "UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1",
        "{\"id\":\"a",
        "{\"id\":1},",
        "{\"id\":1}{\"id\":2}",
        "[",
        "id",
        "{\"id\":1,\"b\":[}"
      })
  void refusesALineThatIsNotOneJsonValue(String line) {
    assertRefused(field("/id"), "{\"id\":1}\n" + line + "\n", "line 2:", "JSON");
  }

  private static InputFormat.Builder field(String pointer) {
    return InputFormat.builder().jsonFields(List.of(pointer));
  }
}

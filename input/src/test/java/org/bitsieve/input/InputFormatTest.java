package org.bitsieve.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.input.Reading.columns;
import static org.bitsieve.input.Reading.lines;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputFormatTest {
  @Test
  void namesTheFlagsThatAreWrong() {
    assertNames(columns("a").jsonFields(List.of("/a")), "columns", "jsonFields");
    assertNames(lines().header(true).jsonFields(List.of("/a")), "header", "jsonFields");
    assertNames(lines().delimiter(","), "delimiter", "columns");
    assertNames(columns("1").delimiter("::"), "delimiter");
    assertNames(columns("1").delimiter("\""), "delimiter");
    assertNames(columns("1").delimiter("#").comment("#"), "delimiter", "comment");
    assertNames(columns("0-"), "columns");
    assertNames(columns("2-", "1"), "columns");
    assertNames(columns("1").nulSeparated(true), "nulSeparated");
    assertNames(columns(""), "columns");
    assertNames(lines().comment(""), "comment");
    assertNames(lines().jsonFields(List.of("user.id")), "jsonFields", "/user/id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t", "\\t", "tab"})
  void readsEachSpellingOfTab(String tab) throws IOException {
    assertThat(Reading.of(columns("2").delimiter(tab), "a b\tc,d").keys).containsExactly("c,d");
  }

  private static void assertNames(InputFormat.Builder format, String... flags) {
    assertThatThrownBy(format::build)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(flags);
  }
}

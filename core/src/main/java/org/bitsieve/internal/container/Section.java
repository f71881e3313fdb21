package org.bitsieve.internal.container;

import java.util.List;
import java.util.stream.LongStream;

/**
 * One typed node of a file: numbers, words, and the sections nested in it.
 *
 * <p>A kind's reader checks what it takes from a section and throws {@link
 * IllegalArgumentException} for what no writer could have produced.
 */
public record Section(String type, List<Long> params, Content content, List<Section> children) {
  /** Returns a section with nothing nested in it. */
  public static Section of(String type, Content words, long... params) {
    return new Section(type, LongStream.of(params).boxed().toList(), words, List.of());
  }

  /** Returns a section that only holds others. */
  public static Section of(String type, List<Section> children, long... params) {
    return new Section(type, LongStream.of(params).boxed().toList(), Words.NONE, children);
  }

  /** Returns the content of a section that was loaded or mapped. */
  public Words words() {
    return (Words) content;
  }

  /** Checks the type and the number of parameters, and returns this section. */
  public Section expect(String expectedType, int paramCount) {
    if (!type.equals(expectedType)) {
      throw new IllegalArgumentException(
          "a section of type \"" + type + "\" stands where \"" + expectedType + "\" belongs");
    }
    return check(params.size() == paramCount, "number of parameters");
  }

  /** Refuses the section, naming {@code what} is wrong, unless it is valid. */
  public Section check(boolean valid, String what) {
    if (!valid) {
      throw new IllegalArgumentException("section \"" + type + "\" has an impossible " + what);
    }
    return this;
  }

  /** Returns a parameter that must lie from {@code min} to {@code max}. */
  public long param(int index, long min, long max) {
    long value = params.get(index);
    check(value >= min && value <= max, "parameter " + index);
    return value;
  }

  /** Returns a parameter that holds a false-positive rate. */
  public double rate(int index) {
    double rate = Double.longBitsToDouble(params.get(index));
    check(rate > 0 && rate < 1, "rate");
    return rate;
  }

  Section withChildren(List<Section> others) {
    return new Section(type, params, content, others);
  }

  public Section child(int index) {
    return check(index < children.size(), "number of parts").children.get(index);
  }
}

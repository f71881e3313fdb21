package org.bitsieve.input.sheet;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.stream.Zip;

/** One part of a workbook. Names count without their namespace, as the strict format has others. */
final class Xml {
  private static final int MAX_TEXT = 1 << 20;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  interface Job<T> {
    T run(Xml root) throws IOException, XMLStreamException;
  }

  private final XMLStreamReader reader;

  private Xml(XMLStreamReader reader) {
    this.reader = reader;
  }

  /** Runs a job from the root element on, and then checks the part against its checksum. */
  static <T> T read(Zip.Member part, Job<T> job) throws IOException {
    return read(part, job, /* checks= */ true);
  }

  /** The same, for a look at the start of a part. */
  static <T> T peek(Zip.Member part, Job<T> job) throws IOException {
    return read(part, job, /* checks= */ false);
  }

  private static <T> T read(Zip.Member part, Job<T> job, boolean checks) throws IOException {
    try (InputStream in = part.open()) {
      // This parser reads no DTD and no external entity.
      Xml xml =
          new Xml(new InputFactoryImpl().createXMLStreamReader(CloseShieldInputStream.wrap(in)));
      xml.nextChild();
      T result = job.run(xml);
      if (checks) {
        in.transferTo(OutputStream.nullOutputStream());
      }
      return result;
    } catch (XMLStreamException | RuntimeException e) {
      throw BadInput.damaged("workbook", new IOException(part.name() + " cannot be read", e));
    }
  }

  /**
   * Goes to the next child of the present element, or to its end. Each child must be read or
   * skipped.
   */
  boolean nextChild() throws XMLStreamException {
    int event;
    do {
      event = reader.next();
    } while (event != XMLStreamConstants.START_ELEMENT && event != XMLStreamConstants.END_ELEMENT);
    return event == XMLStreamConstants.START_ELEMENT;
  }

  /** The same, for the children of one name. */
  boolean nextChild(String name) throws XMLStreamException {
    while (nextChild()) {
      if (name().equals(name)) {
        return true;
      }
      skip();
    }
    return false;
  }

  void skip() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      depth += nextChild() ? 1 : -1;
    }
  }

  String name() {
    return reader.getLocalName();
  }

  /** Returns the empty text if there is no such attribute. */
  String attribute(String name) {
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      if (reader.getAttributeLocalName(i).equals(name)) {
        return Objects.requireNonNull(reader.getAttributeValue(i));
      }
    }
    return "";
  }

  int integer(String attribute, int otherwise) {
    String digits = attribute(attribute);
    return digits.isEmpty() ? otherwise : Integer.parseInt(digits);
  }

  boolean isSet(String attribute) {
    return attribute(attribute).equals("1") || attribute(attribute).equals("true");
  }

  /** Reads an element that holds only text. */
  String text() throws XMLStreamException, BadInput {
    String text = "";
    while (reader.next() != XMLStreamConstants.END_ELEMENT) {
      if (reader.getEventType() != XMLStreamConstants.COMMENT) {
        text = join(text, reader.getText());
      }
    }
    return text;
  }

  /** Reads a cell's text, without the guide to its pronunciation. */
  String richText() throws XMLStreamException, BadInput {
    String text = "";
    while (nextChild()) {
      switch (name()) {
        case "t" -> text = join(text, text());
        case "r" -> {
          while (nextChild("t")) {
            text = join(text, text());
          }
        }
        default -> skip();
      }
    }
    return unescaped(text);
  }

  private static String join(String text, String more) throws BadInput {
    if (text.length() + more.length() > MAX_TEXT) {
      throw new BadInput("a cell holds more than Excel can");
    }
    return text.isEmpty() ? more : text + more;
  }

  static String unescaped(String text) {
    String plain =
        text.contains("_x")
            ? ESCAPE
                .matcher(text)
                .replaceAll(
                    code -> {
                      // The two highest codes are no characters, and are marks in a SheetText.
                      int character = Math.min(0xFFFD, Integer.parseInt(code.group(1), 16));
                      return Matcher.quoteReplacement(Character.toString(character));
                    })
            : text;
    return plain.indexOf('\r') < 0 ? plain : plain.replace("\r\n", "\n").replace('\r', '\n');
  }
}

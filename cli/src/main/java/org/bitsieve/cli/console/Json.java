package org.bitsieve.cli.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;

/** Prints one JSON value on a line. */
public final class Json {
  public interface Content {
    void write(JsonGenerator json) throws IOException;
  }

  private Json() {}

  public static void print(Console console, Content content) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      content.write(json);
    }
    console.println(text.toString());
  }
}

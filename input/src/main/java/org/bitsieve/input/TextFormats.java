package org.bitsieve.input;

import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.lines.PlainLines;
import org.bitsieve.input.lines.TextFormat;
import org.bitsieve.input.table.QuotedLines;
import org.bitsieve.input.table.TableFormat;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the parser for a source's text.
 *
 * @param ofSheets that of a sheet's rows, or null if the options do not suit a workbook
 */
record TextFormats(
    Options options, TextFormat text, @Nullable TextFormat ofSheets, boolean forWorkbook) {
  /** Returns the format of a text file of this name. */
  TextFormat ofFile(String name) {
    String ending = Compression.endingOf(name);
    if (!ending.equals("csv") && !ending.equals("tsv")) {
      return text;
    } else if (text instanceof PlainLines && !options.raw() && options.terminator() == '\n') {
      return new QuotedLines(options, ending.equals("tsv"), forWorkbook);
    }
    return text instanceof TableFormat table ? table.forNamedTable() : text;
  }

  TextFormat ofSheet() throws BadInput {
    if (ofSheets == null) {
      throw new BadInput(
          options.named(
              "this is a workbook; give {columns}, and no {jsonFields} or {nulSeparated}"));
    }
    return ofSheets;
  }
}

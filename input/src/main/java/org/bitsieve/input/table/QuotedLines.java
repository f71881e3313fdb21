package org.bitsieve.input.table;

import java.io.IOException;
import java.util.List;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.Bytes;
import org.bitsieve.input.lines.PlainLines;
import org.bitsieve.input.lines.TextFormat;

/**
 * Takes each row of a CSV or TSV file as a key, as it was written. A quoted cell may span lines.
 */
public final class QuotedLines extends TextFormat {
  private final boolean isTsv;
  private final boolean needsCells;

  public QuotedLines(Options options, boolean isTsv, boolean needsCells) {
    super(options);
    this.isTsv = isTsv;
    this.needsCells = needsCells;
  }

  @Override
  protected Parser begin(Block first, BlockReader more) throws IOException {
    TableDialect rows = isTsv ? TableDialect.TAB.joiningLines() : TableDialect.ANY;
    first.layout().mayHaveHeader = true;
    first.layout().separator = rows.text;
    return new Rows(new PlainLines(options), rows, needsCells && !isTsv ? find(first, more) : rows);
  }

  private static TableDialect find(Block first, BlockReader more) throws IOException {
    TableTop top = new TableTop(first, more, TableDialect.USUAL);
    int line = new HeaderSearch(top, List.of(), top.nextLine(0), false).byShape(true);
    return line < 0 ? TableDialect.ONE_COLUMN : top.onlyReading(line).dialect();
  }

  private record Rows(PlainLines lines, TableDialect ofRows, TableDialect ofCells)
      implements Parser {
    @Override
    public void frame(Block block, BlockReader more) throws IOException {
      new RowScanner(block, ofRows).frame(more);
    }

    @Override
    public void parse(Block block) throws IOException {
      if (!Bytes.contains(block.data, 0, block.end, '"')) {
        lines.parse(block);
        return;
      }
      RowScanner row = new RowScanner(block, ofRows);
      int rows = 0;
      for (int line = 0; line < block.end; line = row.next, rows++) {
        row.scan(line, null);
        lines.addChecked(block, row.from, row.to);
      }
      block.lines = row.lines;
      if (row.lines > rows && Bytes.contains(block.data, 0, block.end, '\r')) {
        block.takeKeysWithLineFeeds();
      }
    }

    @Override
    public List<String> cells(Block block, int from, int to) {
      return Cells.texts(block, from, to, ofCells);
    }
  }
}

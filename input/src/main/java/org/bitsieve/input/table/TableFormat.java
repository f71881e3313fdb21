package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.TableHeader;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.PlainLines;
import org.bitsieve.input.lines.TextFormat;
import org.bitsieve.input.table.TableTop.Row;
import org.jspecify.annotations.Nullable;

/** Delimited text. Its layout is decided by the flags and by its header, or else its first row. */
public final class TableFormat extends TextFormat {
  private final List<Column> columns;
  private final @Nullable TableDialect dialect;
  private final boolean hasHeader;
  private final int headerLine;
  private final boolean isNamedAsTable;

  /** A {@code headerLine} of 0 means that the header, if there is one, must be found. */
  public TableFormat(
      Options options, @Nullable String delimiter, boolean hasHeader, int headerLine) {
    super(options);
    columns = options.columns();
    this.dialect = delimiter == null ? null : TableDialect.parse(delimiter);
    this.hasHeader = hasHeader;
    this.headerLine = headerLine;
    isNamedAsTable = false;
    if (columns.size() > 1 && columns.stream().anyMatch(Column::isRange)) {
      throw new IllegalArgumentException(
          "{columns} N- makes each cell a key, so give no other {columns}");
    }
  }

  private TableFormat(TableFormat other) {
    super(other.options);
    columns = other.columns;
    dialect = other.dialect;
    hasHeader = other.hasHeader;
    headerLine = other.headerLine;
    isNamedAsTable = true;
  }

  /** Returns this format for a file whose name says that it is a table. */
  public TableFormat forNamedTable() {
    return new TableFormat(this);
  }

  @Override
  protected Parser begin(Block block, BlockReader more) throws IOException {
    TableDialect given = dialect;
    int line = more.nextContent(block, 0);
    String first =
        line < 0
            ? ""
            : new String(block.data, line, Math.min(6, block.lineEnd(line) - line), UTF_8);
    if (first.matches("sep=[^\"]")) {
      // Excel's way to name the separator.
      given = given == null ? TableDialect.parse(first.substring(4)) : given;
      block.start = block.lineFeed(line) + 1;
    } else if (first.startsWith("{\"")) {
      throw block.error(line, "this is JSON, not a table; give {jsonFields}");
    }
    List<TableDialect> dialects = given == null ? TableDialect.USUAL : List.of(given);
    TableTop top =
        new TableTop(
            block,
            more,
            isNamedAsTable ? dialects.stream().map(TableDialect::joiningLines).toList() : dialects);
    line = top.nextLine(block.start);
    if (line < 0) {
      return empty -> {};
    }
    HeaderSearch search = new HeaderSearch(top, columns, line, options.orList());
    return headerLine > 0 ? underLine(search) : layOut(search);
  }

  private Parser underLine(HeaderSearch search) throws IOException {
    TableTop top = search.top();
    int line = search.firstLine();
    for (long number = top.block().lineAt(line); line >= 0 && number != headerLine; ) {
      line = number > headerLine ? -1 : top.lineAfter(line);
      number = top.block().lineAt(Math.max(0, line));
    }
    if (line < 0) {
      throw top.block()
          .error(
              search.firstLine(),
              "the table starts here, but has no row on line %d; check {headerLine}",
              headerLine);
    }
    Row row = hasNames() ? search.holdingNames(line) : null;
    return under(top, row != null ? row : top.onlyReading(line), true);
  }

  private boolean hasNames() {
    return columns.stream().anyMatch(Column::isNamed);
  }

  private Parser layOut(HeaderSearch search) throws IOException {
    TableTop top = search.top();
    int first = search.firstLine();
    String separator = dialect == null ? "" : dialect.isWhitespace() ? " " : dialect.text;
    boolean mayBeList =
        options.orList() && !PlainLines.looksStructured(top.block(), first, separator);
    Parser list = mayBeList ? PlainLines.unlessStructured(options, separator) : null;
    int needed = columns.stream().mapToInt(Column::index).max().orElse(0) + 1;
    if (hasNames()) {
      Row match = search.byNames();
      if (match != null && search.hasOnlyNotesAbove(match)) {
        return underFound(search, match);
      } else if (list != null) {
        return list;
      }
      throw noSuchColumn(top, Math.max(first, search.byShape(false)), match);
    }
    if (hasHeader) {
      int line = search.byShape(needed == 1 && !options.orList());
      return line < 0 && list != null
          ? list
          : underFound(search, top.onlyReading(line < 0 ? first : line));
    }
    if (list != null) {
      return list;
    }
    Row row = top.onlyReading(first);
    // A number past the last column may be a name, such as a year.
    int line = row.width() < needed ? search.byShape(false) : -1;
    Row named = line < 0 ? null : search.holdingNames(line);
    if (named != null && named.width() < needed) {
      return underFound(search, named);
    }
    top.block().start = first;
    // A separator that only the first row vouches for must suit the other rows too.
    int width = top.dialects().size() == 1 ? 0 : row.width();
    List<Integer> cells = columns.stream().map(Column::index).toList();
    Predicate<String> anyCell = row.dialect().isOneColumn() ? cell -> true : null;
    top.block().layout().separator = options.isRange() ? null : row.dialect().between();
    top.block().layout().keyCells = cells;
    return new TableParser(
        options, row.dialect(), orAll(cells, row.width()), width, false, null, anyCell);
  }

  private List<Integer> orAll(List<Integer> keyCells, int width) {
    return options.wholeRows() ? IntStream.range(0, width).boxed().toList() : keyCells;
  }

  private Parser underFound(HeaderSearch search, Row header) throws IOException {
    Block block = search.top().block();
    if (search.allRowsBelow(header, width -> width < header.usedWidth())) {
      throw block.error(
          header.from(),
          "the header has %d cells, more than the rows below it, so its names may not line up with them; skip it with {comment} and give the column's number, or give {headerLine} %d if they do",
          header.usedWidth(),
          block.lineAt(header.from()));
    }
    return under(search.top(), header, search.allRowsBelow(header, n -> n > header.width()));
  }

  private Parser under(TableTop top, Row row, boolean padded) throws IOException {
    Block block = top.block();
    block.isText(row.from(), row.to());
    if (options.wholeRows()
        && headerLine == 0
        && row.dialect().isOneColumn()
        && row.cells().get(0).contains("|")) {
      throw block.error(
          row.from(), "give {delimiter} '|' if that separates the columns, or else {headerLine}");
    }
    List<Integer> cells = new ArrayList<>();
    for (Column column : columns) {
      List<Integer> places = column.placesIn(row.cells());
      if (places.size() > 1) {
        throw block.error(
            row.from(),
            "columns %d and %d are both named \"%s\"; choose one with {header} {columns} N",
            places.get(0) + 1,
            places.get(1) + 1,
            column.text());
      } else if (places.isEmpty() && (column.isNamed() || row.dialect().isRectangular())) {
        throw noSuchColumn(top, row.from(), null);
      }
      cells.add(places.isEmpty() ? column.index() : places.get(0));
    }
    TableHeader header =
        new TableHeader(
            Arrays.copyOfRange(block.data, row.from(), row.to()), row.cells(), row.dialect().text);
    List<Integer> keyCells = orAll(cells, Math.max(1, row.usedWidth()));
    Layout layout = block.layout();
    // With a key in each cell, no row is printed, and so no header.
    if (!options.isRange()) {
      layout.header = header;
      layout.headerOffset = row.from();
      layout.separator = row.dialect().between();
      layout.keyNames =
          keyCells.stream().map(i -> i < row.width() ? row.cells().get(i) : "").toList();
    }
    layout.keyCells = cells;
    layout.isHeaderAssumed = headerLine == 0 && !hasNames();
    layout.hasTitles = top.nextLine(0) < row.from();
    block.start = row.next();
    // Under a lone name a line is a key even with commas, unless it is the true header.
    Predicate<String> showsMoreColumns =
        cell -> !hasNames() || cell.replace("\"", "").strip().equalsIgnoreCase(row.cells().get(0));
    int width = row.dialect().isRectangular() ? row.width() : 0;
    boolean unsure = row.dialect().isOneColumn() && headerLine == 0;
    Predicate<String> check = unsure ? showsMoreColumns : null;
    return new TableParser(options, row.dialect(), keyCells, width, padded, header, check);
  }

  /** {@code lower} is a row that has the names, but other rows above it. */
  private BadInput noSuchColumn(TableTop top, int line, @Nullable Row lower) throws IOException {
    Block block = top.block();
    block.isText(line, block.lineEnd(line));
    return block.error(
        line,
        "%s has no column %s; check {columns} and {delimiter}"
            + (options.orList() ? " ({columns} 1 is the first, and 0 the whole line)" : "")
            + (lower == null ? "" : ", or give {headerLine} %d if %s is the header"),
        block.quote(line),
        columns.stream().map(column -> '"' + column.text() + '"').collect(joining(" or no ")),
        lower == null ? 0 : block.lineAt(lower.from()),
        lower == null ? "" : block.quote(lower.from()));
  }
}

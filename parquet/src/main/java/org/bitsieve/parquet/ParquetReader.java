package org.bitsieve.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.batch.TableHeader;
import org.jspecify.annotations.Nullable;

/** Cuts a file's rows into batches that lie within one page of each of the key's columns. */
final class ParquetReader implements ParquetSupport.Reader {
  private static final int MAX_BATCH_ROWS = 1 << 14;

  private interface Opener {
    KeyColumn open(RowGroup group) throws IOException;
  }

  private final Footer footer;
  private final ParquetSupport.Part part;
  private final Options options;
  private final Runnable awaitEarlierBatches;
  private final Buffers buffers = new Buffers();
  private final List<String> keyNames = new ArrayList<>();
  private final List<Opener> openers = new ArrayList<>();
  private final Iterator<RowGroup> groups;
  private final List<KeyColumn> columns = new ArrayList<>();
  private long rowsLeft;
  private long rowsRead;
  private boolean begun;

  ParquetReader(
      FileChannel file, ParquetSupport.Part part, Options options, Runnable awaitEarlierBatches)
      throws IOException {
    this.part = part;
    this.options = options;
    this.awaitEarlierBatches = awaitEarlierBatches;
    footer = new Footer(file, options);
    groups = footer.groups().stream().filter(group -> group.getNum_rows() != 0).iterator();
    choose();
  }

  private void choose() throws BadInput {
    List<String> names = new ArrayList<>();
    footer.fields.forEach(field -> names.add(field.name()));
    part.partition().keySet().stream()
        .filter(name -> !names.contains(name))
        .toList()
        .forEach(names::add);
    String remedy =
        options.named("give {columns} one of ")
            + String.join(", ", names.subList(0, Math.min(50, names.size())));
    List<String> ofTable = part.keyNames();
    if (!options.readsCells() || options.isRange() || names.isEmpty()) {
      throw new BadInput(
          "this is a Parquet file; " + remedy + options.named("; or {header} for whole rows"));
    } else if (options.wholeRows() && ofTable != null && !ofTable.containsAll(names)) {
      throw new BadInput("it has more columns than the folder's first file; " + remedy);
    }
    List<Column> wanted =
        ofTable == null && !options.wholeRows()
            ? options.columns()
            : (ofTable == null ? names : ofTable)
                .stream().map(name -> new Column(name, -1, false)).toList();
    for (Column column : wanted) {
      List<Integer> places = column.placesIn(names);
      boolean isGroup =
          places.isEmpty() && names.stream().anyMatch(name -> name.startsWith(column.text() + "."));
      if (isGroup || places.size() > 1 || (places.isEmpty() && ofTable == null)) {
        String problem =
            isGroup
                ? " is a list, a map or a struct; "
                : places.isEmpty() ? " is not there; " : " is there twice; ";
        throw new BadInput("column \"" + column.text() + '"' + problem + remedy);
      }
      String name = places.isEmpty() ? column.text() : names.get(places.get(0));
      keyNames.add(name);
      if (places.isEmpty() || places.get(0) >= footer.fields.size()) {
        byte[] value = part.partition().getOrDefault(name, "").getBytes(UTF_8);
        openers.add(group -> KeyColumn.of(value));
      } else {
        Field field = footer.fields.get(places.get(0));
        KeyText text = new KeyText(field, !options.wholeRows());
        openers.add(
            group ->
                new StoredColumn(
                    new ChunkPages(footer, group, field, buffers, awaitEarlierBatches),
                    field,
                    text));
      }
    }
  }

  @Override
  public long rows() {
    return footer.content.getNum_rows();
  }

  @Override
  public List<String> keyNames() {
    return keyNames;
  }

  @Override
  public @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException {
    try {
      if (rowsLeft == 0 && groups.hasNext()) {
        begin(groups.next());
      }
      if (rowsLeft == 0 && begun) {
        return null;
      }
      RowBatch batch = rowsLeft == 0 ? new ParquetBatch(List.of(), 0, -1, options) : take();
      batch.layout = begun ? null : layout();
      begun = true;
      return batch;
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(ParquetFiles.NAME, e);
    }
  }

  private void begin(RowGroup group) throws IOException {
    rowsLeft = group.getNum_rows();
    check(rowsLeft > 0, "its counts of rows differ");
    columns.clear();
    for (Opener opener : openers) {
      columns.add(opener.open(group));
    }
  }

  private RowBatch take() throws IOException {
    int rows = (int) Math.min(rowsLeft, Integer.MAX_VALUE);
    for (KeyColumn column : columns) {
      rows = Math.min(rows, column.rowsAtHand());
    }
    boolean hasFewKeys =
        options.mayDropRepeats()
            && columns.size() == 1
            && columns.get(0).valuesAtHand() < MAX_BATCH_ROWS;
    rows = hasFewKeys ? rows : Math.min(rows, 1 + MAX_BATCH_ROWS / columns.size());
    List<KeyColumn.Rows> parts = new ArrayList<>();
    for (KeyColumn column : columns) {
      parts.add(column.take(rows));
    }
    long firstPlace = part.firstPlace() < 0 ? -1 : part.firstPlace() + rowsRead;
    rowsLeft -= rows;
    rowsRead += rows;
    return new ParquetBatch(parts, rows, firstPlace, options);
  }

  private Layout layout() {
    Layout layout = new Layout();
    layout.keyNames = keyNames;
    layout.separator = keyNames.size() > 1 ? "," : null;
    layout.header =
        new TableHeader(
            Csv.row(keyNames.stream().map(name -> name.getBytes(UTF_8)).toList()), keyNames, ",");
    return layout;
  }
}

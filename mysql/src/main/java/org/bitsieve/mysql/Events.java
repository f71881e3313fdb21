package org.bitsieve.mysql;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer.CompatibilityMode;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bitsieve.spi.BinaryLog;
import org.bitsieve.spi.BinaryLog.Position;
import org.jspecify.annotations.Nullable;

/** Turns one stream's events into what a guard needs. An event that it does not know is a gap. */
final class Events extends BinaryLogClient.AbstractLifecycleListener {
  private static final int CANNOT_READ_LOG = 1236;
  private static final int IGNORABLE_FLAG = 0x80;
  private static final int TABLE_ID_BYTES = 6;
  private static final int END_OF_FIELDS = 0;

  /** These neither write a row nor run a statement, or have been reported by then. */
  private static final Set<EventType> NO_KEYS =
      EnumSet.of(
          EventType.TRANSACTION_PAYLOAD,
          EventType.XID,
          EventType.XA_PREPARE,
          EventType.STOP,
          EventType.HEARTBEAT,
          EventType.HEARTBEAT_V2,
          EventType.DELETE_ROWS,
          EventType.EXT_DELETE_ROWS,
          EventType.ROWS_QUERY,
          EventType.ANNOTATE_ROWS,
          EventType.GTID,
          EventType.GTID_TAGGED,
          EventType.ANONYMOUS_GTID,
          EventType.PREVIOUS_GTIDS,
          EventType.MARIADB_GTID,
          EventType.MARIADB_GTID_LIST,
          EventType.BINLOG_CHECKPOINT,
          EventType.TRANSACTION_CONTEXT,
          EventType.VIEW_CHANGE,
          EventType.IGNORABLE);

  private final BinaryLog.Table table;
  private final BinaryLog.Listener listener;

  /** The numbers that the log now uses for the table. */
  private final Set<Long> ids = new HashSet<>();

  private Position position = new Position("", 0);
  @Nullable Exception failure;

  Events(BinaryLogClient client, BinaryLog.Table table, BinaryLog.Listener listener) {
    this.table = table;
    this.listener = listener;
    EventDeserializer parser = newParser();
    parser.setEventDataDeserializer(
        EventType.TRANSACTION_PAYLOAD, (EventDataDeserializer<?>) this::readCompressed);
    client.setEventDeserializer(parser);
    client.registerLifecycleListener(this);
    client.registerEventListener(this::take);
  }

  private EventDeserializer newParser() {
    EventDeserializer parser = new EventDeserializer();
    // The first replaces the client's own, which would otherwise run as well.
    EventDataDeserializer<?> maps = this::ownMap;
    parser.setEventDataDeserializer(
        EventType.TABLE_MAP, new EventDeserializer.EventDataWrapper.Deserializer(maps, maps));
    parser.setCompatibilityMode(
        CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY, CompatibilityMode.DATE_AND_TIME_AS_LONG);
    for (EventType type : EventType.values()) {
      if (EventType.isWrite(type) || EventType.isUpdate(type)) {
        EventDataDeserializer<?> rows = parser.getEventDataDeserializer(type);
        parser.setEventDataDeserializer(type, (EventDataDeserializer<?>) in -> ownRows(in, rows));
      } else if (EventType.isDelete(type)) {
        parser.setEventDataDeserializer(type, new NullEventDataDeserializer());
      }
    }
    return parser;
  }

  /** Reports each event as it is read. The client would hold a whole transaction in memory. */
  private EventData readCompressed(ByteArrayInputStream in) throws IOException {
    // Each field has a type, a length and a value.
    while (in.readPackedInteger() != END_OF_FIELDS) {
      in.read(in.readPackedInteger());
    }
    return parse(
        in.read(in.available()),
        payload -> {
          try (ByteArrayInputStream events =
              new ByteArrayInputStream(new ZstdInputStream(payload))) {
            EventDeserializer parser = newParser();
            for (Event event; (event = parser.nextEvent(events)) != null; ) {
              report(event);
            }
          }
          TransactionPayloadEventData nothingLeft = new TransactionPayloadEventData();
          nothingLeft.setUncompressedEvents(new ArrayList<>());
          return nothingLeft;
        });
  }

  /**
   * The client would take a body that ends too soon for a lost connection, and ask for it again.
   */
  private static EventData parse(byte[] body, EventDataDeserializer<?> parser) {
    try {
      return parser.deserialize(new ByteArrayInputStream(body));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The columns of other tables are not parsed, as the client does not know every type. */
  private EventData ownMap(ByteArrayInputStream in) throws IOException {
    byte[] body = in.read(in.available());
    ByteArrayInputStream start = new ByteArrayInputStream(body);
    TableMapEventData names = new TableMapEventData();
    names.setTableId(start.readLong(TABLE_ID_BYTES));
    // Two bytes of flags follow, and each name has its length before it.
    start.read(3);
    names.setDatabase(start.readZeroTerminatedString());
    start.read(1);
    names.setTable(start.readZeroTerminatedString());
    return isOwn(names) ? parse(body, new TableMapEventDataDeserializer()) : names;
  }

  /** Nor are their rows. */
  private @Nullable EventData ownRows(ByteArrayInputStream in, EventDataDeserializer<?> rows)
      throws IOException {
    byte[] body = in.read(in.available());
    boolean isOwn = ids.contains(new ByteArrayInputStream(body).readLong(TABLE_ID_BYTES));
    return isOwn ? parse(body, rows) : null;
  }

  private void take(Event event) {
    try {
      EventHeaderV4 header = event.getHeader();
      if (event.getData() instanceof RotateEventData next) {
        // It counts as passed only with the file's first event, which tells what file it is.
        position = new Position(next.getBinlogFilename(), next.getBinlogPosition());
        return;
      } else if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
        listener.file(position.file(), header.getTimestamp(), header.getServerId());
      } else {
        report(event);
      }
      if (header.getNextPosition() > position.offset()) {
        position = new Position(position.file(), header.getNextPosition());
      }
      listener.passed(position);
    } catch (RuntimeException e) {
      // The client would go on without a word.
      listener.gap("a logged row was refused: " + e.getClass().getSimpleName());
    }
  }

  private void report(Event event) {
    EventHeaderV4 header = event.getHeader();
    EventType type = header.getEventType();
    EventData data =
        event.getData() instanceof EventDeserializer.EventDataWrapper both
            ? both.getExternal()
            : event.getData();
    if (data instanceof TableMapEventData map) {
      ids.remove(map.getTableId());
      if (isOwn(map)) {
        ids.add(map.getTableId());
      }
    } else if (data instanceof WriteRowsEventData insert) {
      insert
          .getRows()
          .forEach(row -> report(insert.getTableId(), insert.getIncludedColumns(), row));
    } else if (data instanceof UpdateRowsEventData update) {
      update
          .getRows()
          .forEach(row -> report(update.getTableId(), update.getIncludedColumns(), row.getValue()));
    } else if (data instanceof QueryEventData statement) {
      listener.statement(statement.getSql());
    } else if (!isOfAnotherTable(type)
        && !NO_KEYS.contains(type)
        && (header.getFlags() & IGNORABLE_FLAG) == 0) {
      listener.gap("the binary log has an event of type " + type);
    }
  }

  private static boolean isOfAnotherTable(EventType type) {
    return type == EventType.WRITE_ROWS
        || type == EventType.EXT_WRITE_ROWS
        || type == EventType.UPDATE_ROWS
        || type == EventType.EXT_UPDATE_ROWS;
  }

  private boolean isOwn(TableMapEventData map) {
    return isSame(map.getDatabase(), table.schema()) && isSame(map.getTable(), table.name());
  }

  private boolean isSame(String logged, String name) {
    return table.ignoresCase() ? logged.equalsIgnoreCase(name) : logged.equals(name);
  }

  private void report(long id, BitSet included, Serializable[] row) {
    if (!ids.contains(id)) {
      return;
    } else if (!table.columns().stream().allMatch(included::get)) {
      listener.gap("a writer's binlog_row_image left the key out of the log");
      return;
    }
    List<@Nullable Object> values = new ArrayList<>();
    table.columns().forEach(column -> values.add(row[included.get(0, column).cardinality()]));
    listener.row(values);
  }

  @Override
  public void onEventDeserializationFailure(BinaryLogClient client, Exception e) {
    listener.gap("an event of the binary log could not be parsed");
  }

  @Override
  public void onCommunicationFailure(BinaryLogClient client, Exception e) {
    failure = e;
    if (e instanceof ServerException refusal && refusal.getErrorCode() == CANNOT_READ_LOG) {
      listener.gap("the binary log was purged or reset before it was read");
    }
  }
}

package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One command, with at most one slot's keys. It may be sent more than once. */
final class Command {
  /** An enum, because Lettuce 6 names a command by {@code name()} and 7 by {@code toString()}. */
  @SuppressWarnings({"ImmutableEnumChecker", "deprecation"}) // Lettuce only reads the bytes.
  private enum Keyword implements ProtocolKeyword {
    BITFIELD_RO;

    private final byte[] bytes = name().getBytes(UTF_8);

    @Override
    public byte[] getBytes() {
      return bytes;
    }
  }

  final byte[] key;

  private final ProtocolKeyword type;
  private final CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);

  private Command(ProtocolKeyword type, byte[] key) {
    this.type = type;
    this.key = key;
  }

  /** Returns a command for a server that the caller picks. */
  static Command of(ProtocolKeyword type) {
    return new Command(type, new byte[0]);
  }

  static Command of(ProtocolKeyword type, byte[] key) {
    Command command = new Command(type, key);
    command.args.addKey(key);
    return command;
  }

  static Command bitfield(byte[] key, boolean writes) {
    return of(writes ? CommandType.BITFIELD : Keyword.BITFIELD_RO, key);
  }

  /** Users' text reaches a script only as its keys and arguments. The keys share a slot. */
  static Command script(String source, byte[]... keys) {
    Command command = new Command(CommandType.EVAL, keys[0]);
    command.args.add(source).add(keys.length).addKeys(keys);
    return command;
  }

  Command add(byte[] argument) {
    args.add(argument);
    return this;
  }

  Command add(String argument) {
    return add(argument.getBytes(UTF_8));
  }

  Command add(long argument) {
    args.add(argument);
    return this;
  }

  CompletableFuture<Reply> send(StatefulRedisConnection<byte[], byte[]> node) {
    return node.async().dispatch(type, new Collector(), args).toCompletableFuture();
  }

  /** A reply, flattened: its integers in order, and its strings in order with nil as empty. */
  static final class Reply {
    private long[] numbers = new long[8];
    private int size;
    private final List<byte[]> strings = new ArrayList<>(0);

    long number(int index) {
      return numbers[Objects.checkIndex(index, size)];
    }

    byte[] bytes(int index) {
      return strings.get(index);
    }

    List<String> texts() {
      return strings.stream().map(bytes -> new String(bytes, UTF_8)).toList();
    }
  }

  private static final class Collector extends CommandOutput<byte[], byte[], Reply> {
    Collector() {
      super(ByteArrayCodec.INSTANCE, new Reply());
    }

    @Override
    public void set(long number) {
      if (output.size == output.numbers.length) {
        output.numbers = Arrays.copyOf(output.numbers, 4 * output.size);
      }
      output.numbers[output.size++] = number;
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
      output.strings.add(bytes == null ? new byte[0] : codec.decodeValue(bytes));
    }
  }
}

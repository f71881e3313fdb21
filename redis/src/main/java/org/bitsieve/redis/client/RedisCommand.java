package org.bitsieve.redis.client;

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
public final class RedisCommand {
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

  public final byte[] key;

  private final ProtocolKeyword type;
  private final CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);

  private RedisCommand(ProtocolKeyword type, byte[] key) {
    this.type = type;
    this.key = key;
  }

  /** Returns a command for a server that the caller picks. */
  public static RedisCommand of(ProtocolKeyword type) {
    return new RedisCommand(type, new byte[0]);
  }

  public static RedisCommand of(ProtocolKeyword type, byte[] key) {
    RedisCommand command = new RedisCommand(type, key);
    command.args.addKey(key);
    return command;
  }

  public static RedisCommand bitfield(byte[] key, boolean writes) {
    return of(writes ? CommandType.BITFIELD : Keyword.BITFIELD_RO, key);
  }

  /** Users' text reaches a script only as its keys and arguments. The keys share a slot. */
  public static RedisCommand script(String source, byte[]... keys) {
    RedisCommand command = new RedisCommand(CommandType.EVAL, keys[0]);
    command.args.add(source).add(keys.length).addKeys(keys);
    return command;
  }

  public RedisCommand add(byte[] argument) {
    args.add(argument);
    return this;
  }

  public RedisCommand add(String... arguments) {
    for (String argument : arguments) {
      args.add(argument.getBytes(UTF_8));
    }
    return this;
  }

  public RedisCommand add(long argument) {
    args.add(argument);
    return this;
  }

  CompletableFuture<Reply> send(StatefulRedisConnection<byte[], byte[]> node) {
    return node.async().dispatch(type, new Reply(), args).toCompletableFuture();
  }

  /** A reply, flattened: its integers in order, and its strings in order with nil as empty. */
  public static final class Reply extends CommandOutput<byte[], byte[], Reply> {
    private long[] numbers = new long[8];
    private int size;
    private final List<byte[]> strings = new ArrayList<>(0);

    private Reply() {
      super(ByteArrayCodec.INSTANCE, null);
      output = this;
    }

    public long number(int index) {
      return numbers[Objects.checkIndex(index, size)];
    }

    public byte[] bytes(int index) {
      return strings.get(index);
    }

    public List<String> texts() {
      return strings.stream().map(bytes -> new String(bytes, UTF_8)).toList();
    }

    @Override
    public void set(long number) {
      if (size == numbers.length) {
        numbers = Arrays.copyOf(numbers, 4 * size);
      }
      numbers[size++] = number;
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
      strings.add(bytes == null ? new byte[0] : codec.decodeValue(bytes));
    }
  }
}

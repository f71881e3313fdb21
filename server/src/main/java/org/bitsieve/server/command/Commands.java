package org.bitsieve.server.command;

import static org.bitsieve.server.context.RespCommand.Effect.ADDS;
import static org.bitsieve.server.context.RespCommand.Effect.EXCLUSIVE_READ;
import static org.bitsieve.server.context.RespCommand.Effect.HANDSHAKE;
import static org.bitsieve.server.context.RespCommand.Effect.NONE;
import static org.bitsieve.server.context.RespCommand.Effect.READS;
import static org.bitsieve.server.context.RespCommand.Effect.REMOVES;
import static org.bitsieve.server.context.RespCommand.Effect.SCRIPT;
import static org.bitsieve.server.context.RespCommand.Effect.SLOW_READ;
import static org.bitsieve.server.context.RespCommand.Effect.TRANSACTION;
import static org.bitsieve.server.context.RespCommand.Effect.WRITES;
import static org.bitsieve.server.keyspace.Family.BLOOM;
import static org.bitsieve.server.keyspace.Family.CUCKOO;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/** The table of all commands. */
public final class Commands {
  private static final int SHOWN_CHARACTERS = 128;
  private static final Map<String, RespCommand> ALL = new LinkedHashMap<>();

  static {
    add("bf.reserve", -4, WRITES, BloomCommands::reserve);
    add("bf.add", 3, ADDS, BloomCommands::add);
    add("bf.madd", -3, ADDS, BloomCommands::addMany);
    add("bf.insert", -4, WRITES, BloomCommands::insert);
    add("bf.merge", -3, WRITES, BloomCommands::merge);
    add("bf.exists", 3, READS, (s, r, out) -> LookupCommands.one(BLOOM, s, r, out));
    add("bf.mexists", -3, READS, (s, r, out) -> LookupCommands.many(BLOOM, s, r, out));
    add("bf.card", 2, READS, InfoCommands::card);
    add("bf.info", -2, READS, InfoCommands::bloom);
    add("bf.health", 2, READS, (s, r, out) -> InfoCommands.health(BLOOM, s, r, out));
    add("bf.scandump", 3, EXCLUSIVE_READ, (s, r, out) -> DumpCommands.scan(BLOOM, s, r, out));
    add("bf.loadchunk", 4, WRITES, (s, r, out) -> DumpCommands.load(BLOOM, s, r, out));

    add("cf.reserve", -3, WRITES, CuckooCommands::reserve);
    add("cf.add", 3, ADDS, (s, r, out) -> CuckooCommands.add(false, s, r, out));
    add("cf.addnx", 3, ADDS, (s, r, out) -> CuckooCommands.add(true, s, r, out));
    add("cf.insert", -4, WRITES, (s, r, out) -> CuckooCommands.insert(false, s, r, out));
    add("cf.insertnx", -4, WRITES, (s, r, out) -> CuckooCommands.insert(true, s, r, out));
    add("cf.del", 3, REMOVES, CuckooCommands::delete);
    add("cf.exists", 3, READS, (s, r, out) -> LookupCommands.one(CUCKOO, s, r, out));
    add("cf.mexists", -3, READS, (s, r, out) -> LookupCommands.many(CUCKOO, s, r, out));
    add("cf.count", 3, READS, LookupCommands::count);
    add("cf.info", 2, READS, InfoCommands::cuckoo);
    add("cf.health", 2, READS, (s, r, out) -> InfoCommands.health(CUCKOO, s, r, out));
    add("cf.compact", 2, READS, CuckooCommands::compact);
    add("cf.scandump", 3, EXCLUSIVE_READ, (s, r, out) -> DumpCommands.scan(CUCKOO, s, r, out));
    add("cf.loadchunk", 4, WRITES, (s, r, out) -> DumpCommands.load(CUCKOO, s, r, out));

    add("del", -2, REMOVES, KeyCommands::delete);
    add("unlink", -2, REMOVES, KeyCommands::delete);
    add("rename", 3, REMOVES, KeyCommands::rename);
    add("renamenx", 3, REMOVES, KeyCommands::renameToNew);
    add("copy", -3, REMOVES, KeyCommands::copy);
    add("flushall", -1, REMOVES, KeyCommands::flush);
    add("flushdb", -1, REMOVES, KeyCommands::flush);
    add("exists", -2, READS, KeyCommands::exists);
    add("touch", -2, READS, KeyCommands::exists);
    add("memory", -2, READS, KeyCommands::memory);
    add("type", 2, READS, KeyCommands::type);
    add("keys", 2, SLOW_READ, ScanCommands::keys);
    add("scan", -2, SLOW_READ, ScanCommands::scan);
    add("dbsize", 1, SLOW_READ, ScanCommands::size);
    add("expire", -3, REMOVES, ExpiryCommands.set(1000, /* relative= */ true));
    add("pexpire", -3, REMOVES, ExpiryCommands.set(1, /* relative= */ true));
    add("expireat", -3, REMOVES, ExpiryCommands.set(1000, /* relative= */ false));
    add("pexpireat", -3, REMOVES, ExpiryCommands.set(1, /* relative= */ false));
    add("persist", 2, WRITES, ExpiryCommands::persist);
    add("ttl", 2, READS, ExpiryCommands.get(1000, /* relative= */ true));
    add("pttl", 2, READS, ExpiryCommands.get(1, /* relative= */ true));
    add("expiretime", 2, READS, ExpiryCommands.get(1000, /* relative= */ false));
    add("pexpiretime", 2, READS, ExpiryCommands.get(1, /* relative= */ false));

    add("hello", -1, HANDSHAKE, ClientCommands::hello);
    add("auth", -2, HANDSHAKE, ClientCommands::auth);
    add("quit", -1, HANDSHAKE, ClientCommands::quit);
    add("ping", -1, NONE, ClientCommands::ping);
    add("echo", 2, NONE, (s, r, out) -> out.bulk(r.data(), r.offset(1), r.length(1)));
    add("select", 2, NONE, ClientCommands::select);
    add("client", -2, SLOW_READ, ClientCommands::client);
    add("multi", 1, TRANSACTION, (s, r, out) -> s.beginTransaction());
    add("exec", 1, TRANSACTION, (s, r, out) -> s.runTransaction());
    add("discard", 1, TRANSACTION, (s, r, out) -> s.discardTransaction());
    add("watch", -2, TRANSACTION, (s, r, out) -> s.watch(r));
    add("unwatch", 1, NONE, (s, r, out) -> s.unwatch());
    for (String name : List.of("eval", "evalsha", "eval_ro", "evalsha_ro")) {
      add(name, -3, SCRIPT, ScriptCommands::eval);
    }
    add("script", -2, EXCLUSIVE_READ, ScriptCommands::script);

    add("command", -1, NONE, ServerCommands::command);
    add("config", -2, NONE, ConfigCommand::run);
    add("info", -1, SLOW_READ, ServerInfo::reply);
    add("save", 1, EXCLUSIVE_READ, ServerCommands::save);
    add("bgsave", -1, NONE, ServerCommands::saveSoon);
    add(
        "lastsave",
        1,
        NONE,
        (s, r, out) -> out.integer(s.writer.compaction.last().getEpochSecond()));
    add("module", -2, NONE, ServerCommands::module);
    add("time", 1, NONE, ServerCommands::time);
  }

  private Commands() {}

  private static void add(
      String name, int arity, RespCommand.Effect effect, RespCommand.Handler handler) {
    ALL.put(name, new RespCommand(ALL.size(), name, arity, effect, handler));
  }

  public static Collection<RespCommand> all() {
    return ALL.values();
  }

  public static @Nullable RespCommand named(String lowerCase) {
    return ALL.get(lowerCase);
  }

  public static RespException unknown(RespRequest request) {
    StringBuilder arguments = new StringBuilder();
    for (int i = 1; i < request.size() && arguments.length() < SHOWN_CHARACTERS; i++) {
      arguments.append('\'').append(request.text(i)).append("' ");
    }
    return new RespException(
        "ERR unknown command '" + request.text(0) + "', with args beginning with: " + arguments);
  }
}

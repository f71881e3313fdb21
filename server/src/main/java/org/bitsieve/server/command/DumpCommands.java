package org.bitsieve.server.command;

import java.io.IOException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.spi.Disk;

/** SCANDUMP and LOADCHUNK, for which RedisBloom has different errors in BF and CF. */
final class DumpCommands {
  private DumpCommands() {}

  static void scan(Family family, Context context, RespRequest request, Replies out) {
    boolean bloom = family == Family.BLOOM;
    String bad = bloom ? "Second argument must be numeric" : "Invalid position";
    long iterator = request.integer(2, bloom ? Long.MIN_VALUE : 0, Long.MAX_VALUE, bad);
    Name name = context.name(request, 1);
    OwnKeys.refuseListedFile(context, name);
    Entry entry = OwnKeys.found(OwnKeys.find(family, context, name));
    boolean empty = !bloom && iterator == 0 && entry.whole().items() == 0;
    try {
      if (!empty && context.writer.dumps.reply(entry.whole(), iterator, out)) {
        return;
      }
    } catch (IOException e) {
      throw new RespException("ERR the dump's scratch file failed: " + Disk.reason(e));
    }
    out.array(2);
    out.integer(0);
    if (bloom) {
      out.bulk("");
    } else {
      out.nothing();
    }
  }

  static void load(Family family, Context context, RespRequest request, Replies out) {
    boolean bloom = family == Family.BLOOM;
    String bad = bloom ? "ERR Second argument must be numeric" : "Invalid position";
    long iterator = request.integer(2, bloom ? Long.MIN_VALUE : 1, Long.MAX_VALUE, bad);
    Name name = context.name(request, 1);
    Entry entry = OwnKeys.toChange(family, context, name);
    if (entry == null && iterator != 1) {
      throw OwnKeys.notFound();
    }
    if (entry != null && iterator <= 1) {
      throw new RespException(bloom ? "ERR received bad data" : "ERR item exists");
    }
    if (entry instanceof FilterEntry) {
      throw new RespException(
          bloom ? "ERR invalid offset - no link found" : "Couldn't load chunk!");
    }
    try {
      context.writer.make(
          entry == null
              ? Change.header(name, family, request.bytes(3))
              : Change.chunk(name, iterator, request.bytes(3), KeyHasher.DEFAULT_SEED));
    } catch (IllegalArgumentException e) {
      String cuckoo = entry == null ? "Invalid header" : "Couldn't load chunk!";
      throw new RespException(bloom ? "ERR received bad data" : cuckoo);
    }
    out.ok();
  }
}

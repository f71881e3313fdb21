package org.bitsieve.server;

import java.io.IOException;
import org.bitsieve.store.internal.IoErrors;

/** SCANDUMP and LOADCHUNK, whose errors RedisBloom words apart for its two families. */
final class DumpCommands {
  private DumpCommands() {}

  static void scan(Family family, Session session, Request request, Replies out) {
    boolean bloom = family == Family.BLOOM;
    String bad = bloom ? "Second argument must be numeric" : "Invalid position";
    long iterator = request.integer(2, bloom ? Long.MIN_VALUE : 0, Long.MAX_VALUE, bad, bad);
    Name name = request.name(1);
    OwnKeys.refuseListedFile(session, name);
    Entry entry = OwnKeys.find(family, session, name);
    if (entry == null) {
      throw OwnKeys.notFound();
    }
    boolean empty = !bloom && iterator == 0 && entry.whole().items() == 0;
    try {
      if (!empty && session.writer.dumps.reply(entry.whole(), iterator, out)) {
        return;
      }
    } catch (IOException e) {
      throw new Refusal("ERR the dump's scratch file failed: " + IoErrors.reason(e));
    }
    out.array(2);
    out.integer(0);
    if (bloom) {
      out.bulk("");
    } else {
      out.nothing();
    }
  }

  static void load(Family family, Session session, Request request, Replies out) {
    boolean bloom = family == Family.BLOOM;
    String bad = bloom ? "ERR Second argument must be numeric" : "Invalid position";
    long iterator = request.integer(2, bloom ? Long.MIN_VALUE : 1, Long.MAX_VALUE, bad, bad);
    Name name = request.name(1);
    Entry entry = OwnKeys.toChange(family, session, name);
    if (entry == null && iterator != 1) {
      throw OwnKeys.notFound();
    }
    if (entry != null && iterator <= 1) {
      throw new Refusal(bloom ? "ERR received bad data" : "ERR item exists");
    }
    if (entry instanceof FilterEntry) {
      throw new Refusal(bloom ? "ERR invalid offset - no link found" : "Couldn't load chunk!");
    }
    try {
      session.writer.make(
          entry == null
              ? new Change.Header(name, family, request.bytes(3))
              : new Change.Chunk(name, iterator, request.bytes(3)));
    } catch (IllegalArgumentException e) {
      String cuckoo = entry == null ? "Invalid header" : "Couldn't load chunk!";
      throw new Refusal(bloom ? "ERR received bad data" : cuckoo);
    }
    out.ok();
  }
}

package org.bitsieve.server.command;

import java.util.function.IntConsumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Budget;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/** Adds one command's items to one key. Closing it records those that were taken. */
final class Adder implements AutoCloseable {
  enum Outcome {
    NEW,
    PRESENT,
    FULL
  }

  private final Context context;
  private final Name name;
  private final FilterEntry entry;
  private final RespRequest request;
  private final long[] hashes;
  private int count;

  /** The config creates a missing key; if it is null, a missing key is an error. */
  Adder(Family family, Context context, RespRequest request, @Nullable FilterConfig config) {
    this.context = context;
    this.request = request;
    name = context.name(request, 1);
    entry = OwnKeys.toAdd(family, context, name, config);
    hashes = new long[request.size() - 2];
  }

  boolean contains(int index) {
    return entry.filter.mightContainHash(entry.hash(request, index));
  }

  /** Adds the item at an index of the request. */
  Outcome add(int index) {
    if (entry.isImported(request.data(), request.offset(index), request.length(index))) {
      return Outcome.PRESENT;
    }
    long hash = entry.hash(request, index);
    try {
      if (entry.isFull() && !entry.filter.mightContainHash(hash)) {
        return Outcome.FULL;
      }
      if (entry.family() == Family.CUCKOO && entry.filter.mightContainHash(hash)) {
        context.keys.budget.admit(FilterEntry.REPEAT_BYTES);
      }
      boolean isNew = entry.add(hash);
      hashes[count++] = hash;
      return isNew ? Outcome.NEW : Outcome.PRESENT;
    } catch (FilterFullException e) {
      return Outcome.FULL;
    } catch (Budget.Exhausted e) {
      throw e.whileAdding();
    }
  }

  /** Replies for each item from an index on. A refusal is the last element of a shorter array. */
  void replyForEach(int first, Replies out, IntConsumer reply) {
    int mark = out.size();
    out.array(request.size() - first);
    int elements = out.size();
    for (int i = first; i < request.size(); i++) {
      try {
        reply.accept(i);
      } catch (RespException refusal) {
        out.error(refusal.reply());
        out.shortenArray(mark, elements, i - first + 1);
        return;
      }
    }
  }

  @Override
  public void close() {
    if (count > 0) {
      context.writer.record(new Change.Add(name, hashes, count));
      context.keys.touch(entry);
    }
    if (context.keys.budget.hasAdmitted()) {
      context.keys.remeasure(entry);
    }
  }
}

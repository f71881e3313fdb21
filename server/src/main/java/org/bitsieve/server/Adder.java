package org.bitsieve.server;

import java.util.function.IntConsumer;
import org.bitsieve.filter.FilterFullException;
import org.jspecify.annotations.Nullable;

/** Adds one command's items to one key. Closing it records those that were taken. */
final class Adder implements AutoCloseable {
  enum Outcome {
    NEW,
    PRESENT,
    FULL
  }

  private final Session session;
  private final Name name;
  private final FilterEntry entry;
  private final Request request;
  private final long[] hashes;
  private int count;

  /** With no recipe, a missing key is refused. */
  Adder(Family family, Session session, Request request, @Nullable Recipe recipe) {
    this.session = session;
    this.request = request;
    name = request.name(1);
    entry = OwnKeys.toAdd(family, session, name, recipe);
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
        session.keys.budget.admit(FilterEntry.REPEAT_BYTES);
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
      } catch (Refusal refusal) {
        out.error(refusal.reply());
        out.shortenArray(mark, elements, i - first + 1);
        return;
      }
    }
  }

  @Override
  public void close() {
    if (count > 0) {
      session.writer.record(new Change.Add(name, hashes, count));
    }
    if (session.keys.budget.hasAdmitted()) {
      session.keys.remeasure(entry);
    }
  }
}

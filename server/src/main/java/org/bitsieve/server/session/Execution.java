package org.bitsieve.server.session;

import java.io.UncheckedIOException;
import org.bitsieve.server.context.Client;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.context.Services;
import org.bitsieve.server.journal.Lane;
import org.bitsieve.server.journal.Priority;
import org.bitsieve.server.keyspace.Budget;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.server.script.Allowance;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** Runs one client's commands, with those that a transaction or a script holds as one step. */
abstract class Execution extends Context {
  final Tally tally;

  /** The lane of the thread that has the session. */
  Lane here = Lane.LOOP;

  // Of the request under way.
  private long changesBefore;

  /**
   * The journal's space for a transaction's writes that are still to run. No script may take it.
   */
  private long queuedBytes;

  private long removalStamp;
  private boolean holdsExpiry;
  private @Nullable Allowance allowance;

  Execution(Services services, Client client) {
    super(services, client);
    tally = new Tally(services.traffic());
  }

  /** Writes one reply. In the ADDER lane it may instead change nothing and return false. */
  boolean runCommand(RespCommand command, RespRequest request, Replies out) {
    changesBefore = writer.changes();
    try {
      execute(command, request, out);
      return true;
    } catch (Budget.TooSlow e) {
      return false;
    } finally {
      allowance = null;
      queuedBytes = 0;
      if (holdsExpiry) {
        holdsExpiry = false;
        keys.resumeExpiry();
      }
      if (removalStamp != 0) {
        keys.removal.unlockWrite(removalStamp);
        removalStamp = 0;
      }
    }
  }

  /** Refuses a transaction unless all its writes have space. */
  void reserveForQueued(long bytes, Priority priority) {
    reserve(bytes, priority);
    queuedBytes = bytes;
  }

  void runQueued(RespCommand command, RespRequest request, Replies out) {
    queuedBytes -= command.journalBytes(request);
    runNested(command, request, out);
  }

  /** Runs a command of a transaction or a script. */
  @Override
  public void runNested(RespCommand command, RespRequest request, Replies out) {
    if (here.writes() && !holdsExpiry) {
      holdsExpiry = true;
      keys.holdExpiry();
    }
    if (command.effect() == RespCommand.Effect.REMOVES && removalStamp == 0) {
      removalStamp = keys.removal.writeLock();
    }
    execute(command, request, out);
  }

  /**
   * What a script will write is not known. So it begins only if any write could, and may then use
   * the margin that other writes leave.
   */
  private void reserve(long bytes, Priority priority) {
    boolean midway = writer.changes() != changesBefore;
    Priority granted;
    if (midway) {
      granted = priority == Priority.DELETION ? priority : Priority.CONTINUED;
    } else {
      granted = allowance == null ? priority : Priority.ORDINARY;
    }
    writer.reserve(bytes + queuedBytes, granted, here, midway);
  }

  @Override
  public Allowance allowance() {
    if (allowance == null) {
      allowance = services.scripts().allowance();
    }
    return allowance;
  }

  private void execute(RespCommand command, RespRequest request, Replies out) {
    int weight = tally.begin(command, request);
    long start = weight == 0 ? 0 : System.nanoTime();
    int mark = out.size();
    String error = attempt(command, request, out);
    tally.end(command, weight == 0 ? 0 : weight * (System.nanoTime() - start), error != null);
    if (error != null) {
      out.cutTo(mark);
      out.error(error);
    }
  }

  /** Returns the error, if there is one. */
  private @Nullable String attempt(RespCommand command, RespRequest request, Replies out) {
    boolean writes = command.effect().writes();
    try {
      if (writes) {
        reserve(command.journalBytes(request), command.priority());
        keys.budget.enforce(here == Lane.ADDER);
      }
      command.handler().run(this, request, out);
      return null;
    } catch (Budget.TooSlow e) {
      throw e;
    } catch (RespException e) {
      return e.reply();
    } catch (IllegalArgumentException | FilterUnavailableException | UncheckedIOException e) {
      return "ERR " + e.getMessage();
    } catch (RuntimeException | OutOfMemoryError | InternalError e) {
      return unexpected(e);
    } finally {
      if (writes) {
        keys.budget.relax();
      }
    }
  }

  /** Tells the operator, and returns the client's error. */
  String unexpected(Throwable failure) {
    services.settings().notes().accept("unexpected failure: " + failure);
    return "ERR unexpected failure: " + failure;
  }
}

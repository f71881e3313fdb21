package org.bitsieve.server.session;

import org.bitsieve.filter.Filter;
import org.bitsieve.server.command.Commands;
import org.bitsieve.server.context.Client;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.context.Services;
import org.bitsieve.server.journal.Lane;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RequestReader;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/**
 * Runs one client's requests in order. It is handed from thread to thread as their lanes need, and
 * only one has it at a time.
 */
final class ClientSession extends Execution {
  private static final long SLICE_NANOS = 2_000_000;
  private static final int SLICE_REPLY_BYTES = 256 << 10;
  private static final int WORDS_PER_CLOCK_READ = 128;

  final RequestReader in = new RequestReader();
  final Replies out = new Replies();

  private @Nullable RespRequest request;
  private @Nullable RespCommand command;
  private @Nullable QueuedTransaction transaction;
  private @Nullable Watches watches;
  private boolean retryOnWriter;
  private boolean ending;

  // The file last looked up in this time slice, all of whose requests had arrived before that
  // lookup.
  private @Nullable Name fileName;
  private @Nullable Filter file;

  ClientSession(Services services, Client client) {
    super(services, client);
  }

  /**
   * Runs requests for a short time slice. Returns the lane of the next, or null if none has
   * arrived.
   */
  @Nullable Lane run(Lane here) {
    this.here = here;
    long start = System.nanoTime();
    try {
      for (int words = 0; !ending; ) {
        RespRequest next = request != null ? request : read();
        if (next == null) {
          break;
        }
        Lane lane = laneOf(next);
        if (!here.runs(lane)) {
          return lane;
        }
        if (words >= WORDS_PER_CLOCK_READ || out.size() > SLICE_REPLY_BYTES) {
          if (System.nanoTime() - start > SLICE_NANOS || out.size() > SLICE_REPLY_BYTES) {
            return Lane.LOOP;
          }
          words = 0;
        }
        words +=
            next.size()
                + switch (lane) {
                  case LOOP -> 0;
                  case ADDER, POOL -> WORDS_PER_CLOCK_READ / 8;
                  case WRITER -> WORDS_PER_CLOCK_READ;
                };
        if (serve(next)) {
          request = null;
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      out.cutTo(0);
      end(e instanceof RespException refusal ? refusal.reply() : unexpected(e));
    } finally {
      tally.flush();
      fileName = null;
      file = null;
    }
    return null;
  }

  private @Nullable RespRequest read() {
    try {
      request = in.next(client.loggedIn ? Limits.BYTES : Limits.SMALL_BYTES);
    } catch (RespException broken) {
      end(broken.reply());
    }
    if (request != null && (command == null || !request.is(0, command.name()))) {
      command = Commands.named(request.lowerCase(0));
    }
    return request;
  }

  private Lane laneOf(RespRequest next) {
    if (retryOnWriter) {
      return Lane.WRITER;
    }
    if (command == null || !client.loggedIn) {
      return Lane.LOOP;
    }
    if (transaction != null) {
      // Only on the writer's thread can watched keys stay as they were checked.
      Lane needed = watches == null ? transaction.lane() : Lane.WRITER;
      return command.name().equals("exec") ? needed : Lane.LOOP;
    }
    return command.lane(next);
  }

  /**
   * Returns false if it must run again on the writer's thread: it needs a large table, or it read
   * during another client's removal.
   */
  private boolean serve(RespRequest next) {
    RespCommand known;
    try {
      known = admit(next);
      if (known == null) {
        return true;
      }
    } catch (RespException refusal) {
      if (transaction != null) {
        transaction.markAborted();
      }
      if (command != null) {
        services.traffic().of(command).rejected.increment();
      }
      out.error(refusal.reply());
      return true;
    }
    int mark = out.size();
    QueuedTransaction open = transaction;
    int database = client.database;
    boolean reads = known.effect().reads() || (open != null && known.name().equals("exec"));
    long stamp = keys.removal.tryOptimisticRead();
    retryOnWriter =
        !runCommand(known, next, out) || (reads && !here.writes() && !keys.removal.validate(stamp));
    if (retryOnWriter) {
      out.cutTo(mark);
      transaction = open;
      client.database = database;
    }
    return !retryOnWriter;
  }

  /** Returns the command to run now, or null if the request has been dealt with. */
  private @Nullable RespCommand admit(RespRequest next) {
    if (command == null) {
      if (next.is(0, "post") || next.is(0, "host:")) {
        // A web page can make a browser send commands to loopback as the body of a request.
        ending = true;
        return null;
      }
      throw Commands.unknown(next);
    }
    if (!command.takes(next.size())) {
      throw RespException.arity(command.name());
    }
    if (command.effect() == RespCommand.Effect.HANDSHAKE) {
      return command;
    }
    if (!client.loggedIn) {
      throw new RespException("NOAUTH Authentication required.");
    }
    if (transaction == null || command.effect() == RespCommand.Effect.TRANSACTION) {
      return command;
    }
    transaction.queue(command, next);
    out.status("QUEUED");
    return null;
  }

  @Override
  public void watch(RespRequest names) {
    if (transaction != null) {
      throw new RespException("ERR WATCH inside MULTI is not allowed");
    }
    watches = watches == null ? new Watches() : watches;
    for (int i = 1; i < names.size(); i++) {
      watches.add(name(names, i), keys);
    }
    out.ok();
  }

  @Override
  public void unwatch() {
    watches = null;
    out.ok();
  }

  @Override
  public void beginTransaction() {
    if (transaction != null) {
      throw new RespException("ERR MULTI calls can not be nested");
    }
    transaction = new QueuedTransaction();
    out.ok();
  }

  @Override
  public void runTransaction() {
    Watches watched = watches;
    QueuedTransaction open = takeTransaction("EXEC");
    if (watched != null && !open.isAborted() && watched.haveChanged(keys)) {
      out.noArray();
    } else {
      open.run(this, out);
    }
  }

  @Override
  public void discardTransaction() {
    takeTransaction("DISCARD");
    out.ok();
  }

  private QueuedTransaction takeTransaction(String by) {
    QueuedTransaction open = transaction;
    if (open == null) {
      throw new RespException("ERR " + by + " without MULTI");
    }
    transaction = null;
    watches = null;
    return open;
  }

  /** Checks the disk once per time slice. */
  @Override
  public @Nullable Filter file(Name name) {
    if (!name.equals(fileName)) {
      file = services.files().open(name);
      fileName = name;
    }
    return file;
  }

  @Override
  public void end() {
    ending = true;
  }

  void end(String error) {
    out.error(error);
    end();
  }

  boolean isEnding() {
    return ending;
  }

  long held() {
    return in.held()
        + out.held()
        + (transaction == null ? 0 : transaction.held())
        + (watches == null ? 0 : watches.held());
  }
}

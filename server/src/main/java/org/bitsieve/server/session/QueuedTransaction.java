package org.bitsieve.server.session;

import static java.util.Objects.requireNonNull;

import org.bitsieve.server.command.Commands;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.journal.Lane;
import org.bitsieve.server.journal.Priority;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RequestReader;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/**
 * The commands between MULTI and EXEC. They reach the journal in one frame, so all or none last.
 */
final class QueuedTransaction {
  /** Other clients wait for a transaction that writes, so slow commands are limited in one. */
  private static final int MAX_SLOW = 16;

  /** The queued requests, encoded as RESP, which is far smaller than an object each. */
  private final Replies queued = new Replies();

  private int count;
  private int slowCount;
  private long journalBytes;
  private Lane lane = Lane.LOOP;
  private Priority priority = Priority.DELETION;
  private boolean aborted;

  void queue(RespCommand command, RespRequest request) {
    if (command.name().equals("save")) {
      throw new RespException("ERR Command not allowed inside a transaction");
    }
    if (aborted) {
      return;
    }
    journalBytes += command.journalBytes(request);
    if (request.span() > Limits.BYTES - queued.size() || journalBytes > 4L * Limits.BYTES) {
      throw new RespException(
          "ERR a transaction may have at most "
              + Limits.BYTES_TEXT
              + ", and about a million writes");
    }
    boolean slow =
        command.effect() == RespCommand.Effect.SLOW_READ
            || command.effect() == RespCommand.Effect.EXCLUSIVE_READ;
    if (slow && ++slowCount > MAX_SLOW) {
      throw new RespException(
          "ERR a transaction may have at most " + MAX_SLOW + " commands such as KEYS or SCANDUMP");
    }
    queued.array(request.size());
    for (int i = 0; i < request.size(); i++) {
      queued.bulk(request.data(), request.offset(i), request.length(i));
    }
    count++;
    boolean mayWrite = command.effect().writes() || command.effect() == RespCommand.Effect.SCRIPT;
    if (mayWrite && command.priority() == Priority.ORDINARY) {
      priority = Priority.ORDINARY;
    }
    if (lane != Lane.WRITER) {
      lane = command.lane(request).writes() ? Lane.WRITER : Lane.POOL;
    }
  }

  void markAborted() {
    aborted = true;
  }

  boolean isAborted() {
    return aborted;
  }

  Lane lane() {
    return aborted ? Lane.LOOP : lane;
  }

  long held() {
    return queued.held();
  }

  void run(Execution execution, Replies out) {
    if (aborted) {
      throw new RespException("EXECABORT Transaction discarded because of previous errors.");
    }
    if (journalBytes > 0) {
      execution.reserveForQueued(journalBytes, priority);
    }
    RequestReader requests = new RequestReader();
    requests.append(queued.view());
    out.array(count);
    for (RespRequest request; (request = requests.next(Limits.BYTES)) != null; ) {
      execution.runQueued(requireNonNull(Commands.named(request.lowerCase(0))), request, out);
    }
  }
}

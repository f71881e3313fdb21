package org.bitsieve.composite;

import java.time.Instant;
import org.bitsieve.store.FilterUnavailableException;

/**
 * An {@link ExpiringFilter} cannot tell whether an event is new, because it no longer holds the
 * keys of the event's time. The event was not added. Treat it as a possible repeat, or allow more
 * {@linkplain ExpiringFilter#withLateness lateness}.
 */
public final class LateEventException extends FilterUnavailableException {
  LateEventException(long time, long earliest) {
    super(
        "the event at %s is too late: the filter can only judge times from %s on; allow more with withLateness"
            .formatted(Instant.ofEpochMilli(time), Instant.ofEpochMilli(earliest)),
        null);
  }
}

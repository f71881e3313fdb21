package org.bitsieve.redis;

import org.bitsieve.store.FilterUnavailableException;

/** Why a call failed: the servers are not as its {@link Roster} has them. A newer one may help. */
final class ServersChanged extends Exception {
  private ServersChanged() {
    super("the servers have changed", null, false, false);
  }

  static FilterUnavailableException failure(String how) {
    return new FilterUnavailableException("Redis: " + how, new ServersChanged());
  }

  static boolean caused(FilterUnavailableException failure) {
    return failure.getCause() instanceof ServersChanged;
  }
}

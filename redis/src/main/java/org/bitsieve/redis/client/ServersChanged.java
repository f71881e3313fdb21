package org.bitsieve.redis.client;

import org.bitsieve.store.FilterUnavailableException;

/** The servers are not those that the caller trusts. A newer list of them may help. */
public final class ServersChanged extends FilterUnavailableException {
  ServersChanged(String how) {
    super("Redis: " + how, null);
  }
}

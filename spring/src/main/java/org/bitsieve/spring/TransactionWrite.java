package org.bitsieve.spring;

import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Write;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A guard's {@link Write} that lasts as long as the thread's present transaction. */
final class TransactionWrite implements TransactionSynchronization {
  private final CacheGuard guard;
  private final Write write;
  private @Nullable RuntimeException failure;

  private TransactionWrite(CacheGuard guard) {
    this.guard = guard;
    write = guard.beginWrite();
  }

  static TransactionWrite of(CacheGuard guard) {
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      throw new IllegalStateException(
          "a key must be recorded before its row is committed; make the method @Transactional");
    }
    for (TransactionSynchronization other :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (other instanceof TransactionWrite open && open.guard == guard) {
        return open;
      }
    }
    TransactionWrite fresh = new TransactionWrite(guard);
    TransactionSynchronizationManager.registerSynchronization(fresh);
    return fresh;
  }

  void record(Object key) {
    try {
      write.record(key);
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /** The caller may have caught the failure, and its row would then be denied. */
  @Override
  public void beforeCommit(boolean readOnly) {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void afterCompletion(int status) {
    write.close();
  }
}

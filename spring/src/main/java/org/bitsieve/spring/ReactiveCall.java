package org.bitsieve.spring;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Screening;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Guards a {@code Mono} or a {@code Flux} at each subscription, without blocking the subscriber.
 */
final class ReactiveCall {
  /** A denial waits for a read of the log. A lookup that finds all of these waiting passes. */
  private static final int MAX_WAITING = 256;

  private static final Executor WAITERS = waiters();

  private ReactiveCall() {}

  private static Executor waiters() {
    CustomizableThreadFactory threads = new CustomizableThreadFactory("bitsieve-guard-reactive-");
    threads.setDaemon(true);
    return new ThreadPoolExecutor(
        0, MAX_WAITING, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), threads);
  }

  static Object run(GuardedCall call, CacheGuard guard, boolean isMono) throws Exception {
    // The method may read its caller's thread-locals. It can wait only for its keys to be thinned.
    Object early = call.hasManyKeys() ? null : call.proceed(null);
    Flux<Object> values =
        Flux.deferContextual(
            // A transaction can read its own rows, which the log shows only after the commit.
            context ->
                context.hasKey(TransactionContext.class)
                    ? proceed(call, early, null)
                    : screen(call, guard)
                        .flatMapMany(screening -> proceed(call, early, screening.orElse(null))));
    return isMono ? values.singleOrEmpty() : values;
  }

  private static Mono<Optional<Screening>> screen(GuardedCall call, CacheGuard guard) {
    return Mono.fromFuture(
            () ->
                CompletableFuture.supplyAsync(
                    () -> Optional.ofNullable(call.screen(guard)), WAITERS))
        .onErrorReturn(RejectedExecutionException.class, Optional.empty());
  }

  private static Flux<Object> proceed(
      GuardedCall call, @Nullable Object early, @Nullable Screening screening) {
    if (GuardedCall.isDenied(screening)) {
      return Mono.fromCallable(call::missing).flux();
    }
    // The first signal tells whether there is a row. To report a row may take a call to Redis.
    return Mono.fromCallable(() -> call.hasManyKeys() ? call.proceed(screening) : early)
        .<Object>flatMapMany(result -> (Publisher<?>) result)
        .switchOnFirst(
            (first, all) -> {
              try {
                WAITERS.execute(() -> call.report(screening, first.get(), first.getThrowable()));
              } catch (RejectedExecutionException e) {
                // The audit needs only some of the lookups.
              }
              return all;
            });
  }
}

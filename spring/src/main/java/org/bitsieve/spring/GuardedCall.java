package org.bitsieve.spring;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.aopalliance.intercept.MethodInvocation;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.Screening;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.CollectionUtils;

/** One call of a guarded method, on the keys that its guard lets through. */
final class GuardedCall {
  private final GuardedMethod method;
  private final MethodInvocation call;

  /** The part that is a collection, or null. */
  private final @Nullable KeyPart many;

  /** The parts of each key; none if one is null. */
  private final List<List<Object>> keys = new ArrayList<>();

  private final List<@Nullable Object> elements = new ArrayList<>();

  GuardedCall(GuardedMethod method, MethodInvocation call) {
    this.method = method;
    this.call = call;
    many = method.key().stream().filter(KeyPart::isMany).findAny().orElse(null);
    Object collection = many == null ? null : many.valueIn(call.getArguments());
    if (collection != null) {
      (collection instanceof Iterable<?> all ? all : CollectionUtils.arrayToList(collection))
          .forEach(elements::add);
    }
    for (int i = 0; i < (many == null ? 1 : elements.size()); i++) {
      List<Object> parts = new ArrayList<>();
      for (KeyPart part : method.key()) {
        Object value = part.isMany() ? elements.get(i) : part.valueIn(call.getArguments());
        if (value == null) {
          keys.clear();
          return;
        }
        parts.add(value);
      }
      keys.add(parts);
    }
  }

  boolean hasManyKeys() {
    return many != null;
  }

  /** May block. Returns null if there is nothing to judge. */
  @Nullable Screening screen(CacheGuard guard) {
    return keys.isEmpty() ? null : guard.screen(keys.stream().map(GuardedMethod::asKey).toList());
  }

  /** Returns the value, or the future of it. */
  @Nullable Object run(CacheGuard guard) throws Exception {
    Screening screening = screen(guard);
    boolean isFuture = method.delivery() == GuardedMethod.Delivery.FUTURE;
    if (isDenied(screening)) {
      return isFuture ? missingLater() : missing();
    }
    Object result;
    try {
      result = proceed(screening);
    } catch (Exception e) {
      report(screening, null, e);
      throw e;
    }
    if (isFuture && result instanceof CompletionStage<?> future) {
      var unused = future.whenComplete((value, failure) -> report(screening, value, failure));
    } else {
      report(screening, result, null);
    }
    return result;
  }

  static boolean isDenied(@Nullable Screening screening) {
    return screening != null && screening.passed() == 0;
  }

  @Nullable Object missing() throws Exception {
    return method.absence().maker().make(keys.get(0));
  }

  private CompletionStage<@Nullable Object> missingLater() {
    try {
      return CompletableFuture.completedFuture(missing());
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Runs the method and the advice after this one, on any thread and any number of times. */
  @Nullable Object proceed(@Nullable Screening screening) throws Exception {
    @Nullable Object[] arguments = call.getArguments().clone();
    // An Iterable that is no collection may have been used up.
    if (many != null
        && !elements.isEmpty()
        && ((screening != null && screening.passed() < elements.size())
            || !(arguments[many.parameter()] instanceof Collection))) {
      List<@Nullable Object> passed = new ArrayList<>();
      IntStream.range(0, elements.size())
          .filter(i -> screening == null || screening.passes(i))
          .forEach(i -> passed.add(elements.get(i)));
      Class<?> type = method.method().getParameterTypes()[many.parameter()];
      arguments[many.parameter()] =
          type.isInstance(passed)
              ? passed
              : DefaultConversionService.getSharedInstance().convert(passed, type);
    }
    try {
      // Aspects find the call, and so its arguments, through a thread-local.
      return ExposeInvocationInterceptor.INSTANCE.invoke(
          ((ProxyMethodInvocation) call).invocableClone(arguments));
    } catch (Exception | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }

  /** Tells the guard what was found, where the outcome shows that. */
  void report(@Nullable Screening screening, @Nullable Object value, @Nullable Throwable failure) {
    Predicate<Object> tellsOfARow = method.absence().tellsOfARow();
    if (screening == null || tellsOfARow == null) {
      return;
    }
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    boolean throwsIfMissing = method.guarded().throwing().length > 0;
    if (cause != null && !(throwsIfMissing && method.guarded().throwing()[0].isInstance(cause))) {
      return;
    }
    boolean found = cause == null && (value == null ? throwsIfMissing : tellsOfARow.test(value));
    if (!found || screening.passed() == 1) {
      screening.report(i -> found);
    }
  }
}

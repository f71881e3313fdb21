package org.bitsieve.spring;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.KeySource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.MethodClassKey;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.function.SingletonSupplier;

/** Puts the guards before the methods that are {@link Guarded}. */
final class GuardAdvisor extends StaticMethodMatcherPointcutAdvisor {
  private final Supplier<Guards> guards;
  private final Map<MethodClassKey, GuardedMethod> methods = new ConcurrentHashMap<>();

  /** For the beans that are made after the start. */
  private volatile Consumer<GuardedMethod> check = method -> {};

  /** The guards are asked for late, as an advisor is made before all other beans. */
  GuardAdvisor(Supplier<Guards> guards) {
    this.guards = SingletonSupplier.of(guards);
    setClassFilter(this::hasGuardedMethods);
    setAdvice((MethodInterceptor) this::invoke);
    // Before caches and transactions, but after security: a denial tells that a key does not exist.
    setOrder(Ordered.LOWEST_PRECEDENCE - 10);
  }

  @Override
  public boolean matches(Method method, Class<?> type) {
    return describe(method, type) != null;
  }

  /** Looks at all of them, so that one which cannot be guarded stops the start. */
  private boolean hasGuardedMethods(Class<?> type) {
    if (!AnnotationUtils.isCandidateClass(type, Guarded.class)) {
      return false;
    }
    Map<Method, GuardedMethod> found =
        MethodIntrospector.selectMethods(
            type,
            (MethodIntrospector.MetadataLookup<GuardedMethod>) method -> describe(method, type));
    found.values().forEach(check);
    return !found.isEmpty();
  }

  private @Nullable GuardedMethod describe(Method method, Class<?> type) {
    return methods.computeIfAbsent(
        new MethodClassKey(method, type),
        absent -> GuardedMethod.of(AopUtils.getMostSpecificMethod(method, type), type));
  }

  /** Refuses a name that no property has, and a method that does not fit its guard. */
  void checkNames(GuardProperties properties, BeanFactory beans) {
    addCheck(method -> method.check(properties.guard(method.guard()), beans));
  }

  void checkTypes(String guard, KeySource keys) {
    addCheck(
        method -> {
          if (method.guard().equals(guard)) {
            method.checkTypes(keys);
          }
        });
  }

  private synchronized void addCheck(Consumer<GuardedMethod> more) {
    check = check.andThen(more);
    methods.values().forEach(more);
  }

  private @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Class<?> type = Objects.requireNonNull(call.getThis()).getClass();
    GuardedMethod method = Objects.requireNonNull(describe(call.getMethod(), type));
    CacheGuard guard = guards.get().forLookup(method.guard());
    if (guard == null) {
      return call.proceed();
    }
    GuardedCall guarded = new GuardedCall(method, call);
    return switch (method.delivery()) {
      case DIRECT, FUTURE -> guarded.run(guard);
      case MONO -> ReactiveCall.run(guarded, guard, /* isMono= */ true);
      case FLUX -> ReactiveCall.run(guarded, guard, /* isMono= */ false);
    };
  }
}

package org.bitsieve.spring;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * What {@link Guarded} says of one method.
 *
 * @param key the key's place among the arguments
 * @param missing what the method returns for a key that does not exist
 */
record GuardedMethod(Method method, Guarded guarded, int key, @Nullable Object missing) {
  /** Returns null if the method is not guarded, and throws if it cannot be. */
  static @Nullable GuardedMethod of(Method method) {
    Guarded guarded = AnnotatedElementUtils.findMergedAnnotation(method, Guarded.class);
    return guarded == null
        ? null
        : new GuardedMethod(method, guarded, key(method, guarded.key()), missing(method));
  }

  String guard() {
    return guarded.value();
  }

  /** Throws if the method may find a row that its guard would deny. */
  void check(GuardProperties.Guard settings, BeanFactory beans) {
    String column = settings.column();
    if (guarded.column().isEmpty()) {
      String doubt =
          QueryName.doubt(
              method.getName(),
              key,
              method.getParameterCount(),
              column,
              GuardFactory.normalizer(beans, settings));
      if (doubt != null) {
        throw refusal(
            method,
            "by its name, %s. If it does find only rows whose %s equals its key, add column = \"%s\""
                .formatted(doubt, column, column));
      }
    } else if (!guarded.column().equals(column)) {
      throw refusal(method, "its guard's column is " + column + ", not " + guarded.column());
    }
  }

  private static int key(Method method, String name) {
    int place =
        name.isEmpty() && method.getParameterCount() == 1
            ? 0
            : Stream.of(method.getParameters()).map(Parameter::getName).toList().indexOf(name);
    if (place < 0) {
      throw refusal(
          method, "give the name of one of its parameters as key, and compile with -parameters");
    }
    return place;
  }

  /**
   * A method that throws for a missing key, or whose false means "taken", would change its answer.
   */
  private static @Nullable Object missing(Method method) {
    Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(method.getReturnType());
    if (type == Optional.class) {
      return Optional.empty();
    } else if (type == Boolean.class && method.getName().startsWith("exists")) {
      return false;
    } else if (Stream.of(method.getAnnotations(), method.getAnnotatedReturnType().getAnnotations())
        .flatMap(Stream::of)
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"))) {
      return null;
    }
    throw refusal(
        method,
        "return an Optional, or mark it @Nullable if it returns null for a missing key, or name a boolean one exists...");
  }

  private static IllegalStateException refusal(Method method, String remedy) {
    return new IllegalStateException(
        ClassUtils.getQualifiedMethodName(method) + " cannot be @Guarded; " + remedy);
  }
}

package org.bitsieve.spring;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.bitsieve.guard.KeySource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/** What {@link Guarded} says of one method. */
record GuardedMethod(
    Method method, Guarded guarded, List<KeyPart> key, Delivery delivery, Absence absence) {
  /** How its value reaches the caller. */
  enum Delivery {
    DIRECT,
    FUTURE,
    MONO,
    FLUX;

    static Delivery of(Class<?> type) {
      return switch (type.getName()) {
        case "reactor.core.publisher.Mono" -> MONO;
        case "reactor.core.publisher.Flux" -> FLUX;
        default ->
            type == CompletableFuture.class || type == CompletionStage.class ? FUTURE : DIRECT;
      };
    }
  }

  /** Returns null if the method is not guarded, and throws if it cannot be. */
  static @Nullable GuardedMethod of(Method called, Class<?> owner) {
    MergedAnnotation<Guarded> found =
        MergedAnnotations.from(called, SearchStrategy.TYPE_HIERARCHY).get(Guarded.class);
    // The methods of a proxy have no names of parameters, and no type arguments.
    if (!found.isPresent() || !(found.getSource() instanceof Method source)) {
      return null;
    }
    Method method = BridgeMethodResolver.findBridgedMethod(source);
    if (KotlinDetector.isSuspendingFunction(method)) {
      throw refusal(method, "it suspends; return a Mono");
    }
    try {
      Guarded guarded = found.synthesize();
      List<KeyPart> key = KeyPart.of(method, owner, guarded.key());
      ResolvableType type = ResolvableType.forMethodReturnType(method, owner);
      Delivery delivery = Delivery.of(type.toClass());
      Absence absence =
          delivery == Delivery.FLUX && guarded.throwing().length == 0
              ? new Absence(parts -> null, any -> true, /* isPlural= */ true)
              : Absence.of(
                  method,
                  guarded,
                  delivery == Delivery.DIRECT ? type : type.getGeneric(),
                  delivery != Delivery.DIRECT,
                  key);
      if (key.stream().filter(KeyPart::isMany).count() > (absence.isPlural() ? 1 : 0)) {
        throw refusal(
            method,
            "a method may take one collection of keys, if it returns a collection of the rows that it finds");
      }
      return new GuardedMethod(method, guarded, key, delivery, absence);
    } catch (IllegalArgumentException e) {
      throw refusal(method, String.valueOf(e.getMessage()));
    }
  }

  String guard() {
    return guarded.value();
  }

  /** Throws if the method may find a row that its guard would deny. */
  void check(GuardProperties.Guard settings, BeanFactory beans) {
    List<String> columns = settings.column();
    String all = String.join(",", columns);
    if (key.size() != columns.size()) {
      throw refusal(method, "its key must name one parameter or property for each of: " + all);
    } else if (!guarded.column().isEmpty()) {
      if (!guarded.column().replace(" ", "").equals(all)) {
        throw refusal(method, "its guard's column is " + all + ", not " + guarded.column());
      }
      return;
    }
    for (int i = 0; i < columns.size(); i++) {
      KeyPart part = key.get(i);
      String column = columns.get(i);
      String doubt =
          !QueryName.names(part.name(), column)
                  && columns.stream().anyMatch(other -> QueryName.names(part.name(), other))
              ? "it has " + part.name() + " in the place of " + column
              : QueryName.doubt(
                  method.getName(),
                  part.parameter(),
                  method.getParameterCount(),
                  column,
                  GuardFactory.normalizer(beans, settings));
      if (doubt != null) {
        throw refusal(
            method,
            "by its names, %s. If it does find only rows whose %s equals its key, add column = \"%2$s\""
                .formatted(doubt, all));
      }
    }
  }

  /** Throws if every key would pass, as a UUID does for a column of integers. */
  void checkTypes(KeySource source) {
    if (source.forms(asKey(key.stream().map(KeyPart::sample).toList())).isEmpty()) {
      throw refusal(method, "its key is not of the type of " + source.description());
    }
  }

  static Object asKey(List<Object> parts) {
    return parts.size() == 1 ? parts.get(0) : parts;
  }

  private static IllegalStateException refusal(Method method, String remedy) {
    return new IllegalStateException(
        ClassUtils.getQualifiedMethodName(method) + " cannot be @Guarded; " + remedy);
  }
}

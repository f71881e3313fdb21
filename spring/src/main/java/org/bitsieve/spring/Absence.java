package org.bitsieve.spring;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.CollectionFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;

/**
 * How a method's value says that a key is missing.
 *
 * @param maker makes such a value from the key's parts, or throws
 * @param tellsOfARow null if a value cannot be looked at without using it up
 * @param isPlural whether the value holds any number of rows
 */
record Absence(Maker maker, @Nullable Predicate<Object> tellsOfARow, boolean isPlural) {
  interface Maker {
    @Nullable Object make(List<Object> key) throws Exception;
  }

  static final Absence NULL = new Absence(key -> null, value -> true, false);

  /**
   * Returns the way of a value of this type.
   *
   * @param isWrapped whether it comes in a future or a publisher, which may hold none
   */
  static Absence of(
      Method method, Guarded guarded, ResolvableType value, boolean isWrapped, List<KeyPart> key) {
    Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(value.toClass());
    if (guarded.throwing().length > 0) {
      return new Absence(thrower(guarded.throwing()[0], key), any -> true, false);
    } else if (type == Optional.class) {
      return new Absence(
          parts -> Optional.empty(), found -> ((Optional<?>) found).isPresent(), false);
    } else if (type == Boolean.class
        && (guarded.whenMissing().length > 0 || saysExists(method.getName()))) {
      Boolean missing = guarded.whenMissing().length > 0 && guarded.whenMissing()[0];
      return new Absence(parts -> missing, found -> !found.equals(missing), false);
    } else if (isNullable(method) && !isWrapped) {
      return NULL;
    } else if (type == Boolean.class) {
      throw new IllegalArgumentException(
          "say what it returns for a missing key, as in whenMissing = false");
    } else if (type == Iterable.class || Collection.class.isAssignableFrom(type)) {
      Class<?> made = type.isAssignableFrom(List.class) ? List.class : type;
      Supplier<Object> empty =
          () -> CollectionFactory.createCollection(made, value.resolveGeneric(0), 0);
      // This throws at the start for a type that cannot be made.
      var unused = empty.get();
      return new Absence(
          parts -> empty.get(),
          found -> !(found instanceof Collection<?> rows && rows.isEmpty()),
          true);
    } else if (type == Map.class && key.stream().anyMatch(KeyPart::isMany)) {
      // For one key a map may be the row itself, which MyBatis gives as null if it is missing.
      return new Absence(
          parts -> new LinkedHashMap<>(), found -> !((Map<?, ?>) found).isEmpty(), true);
    } else if (type == Stream.class) {
      return new Absence(parts -> Stream.empty(), null, true);
    } else if (type.getName().equals("org.springframework.http.ResponseEntity")) {
      return Web.notFound(value.getGeneric().toClass());
    } else if (isWrapped
        && !Iterable.class.isAssignableFrom(type)
        && (!Number.class.isAssignableFrom(type) || method.getName().startsWith("find"))) {
      // A page or a count has a value even for a missing key.
      return NULL;
    }
    throw new IllegalArgumentException(
        "its answer for a missing key is unknown. Return an Optional or a collection, mark it @Nullable if it returns null, or name what it throws in throwing");
  }

  private static boolean saysExists(String name) {
    return name.startsWith("exists") || name.matches("(?!.*[nN]o[tn]?[A-Z]).*Exists");
  }

  /** Spring knows Kotlin's types, but only some of the annotations. */
  private static boolean isNullable(Method method) {
    return new MethodParameter(method, -1).isOptional()
        || Stream.of(method.getAnnotations(), method.getAnnotatedReturnType().getAnnotations())
            .flatMap(Stream::of)
            .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }

  private static Maker thrower(Class<? extends Exception> type, List<KeyPart> key) {
    List<Function<List<Object>, Object[]>> choices =
        List.of(
            List::toArray,
            parts -> new Object[0],
            parts ->
                new Object[] {
                  parts.stream().map(String::valueOf).collect(Collectors.joining(", "))
                });
    for (Function<List<Object>, Object[]> arguments : choices) {
      Object[] samples = arguments.apply(key.stream().map(KeyPart::sample).toList());
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        Class<?>[] wanted = constructor.getParameterTypes();
        if (wanted.length == samples.length
            && IntStream.range(0, wanted.length)
                .allMatch(i -> ClassUtils.isAssignableValue(wanted[i], samples[i]))) {
          return parts -> {
            throw (Exception) BeanUtils.instantiateClass(constructor, arguments.apply(parts));
          };
        }
      }
    }
    throw new IllegalArgumentException(
        type.getSimpleName() + " needs a constructor that takes the key, nothing, or a message");
  }

  /** It is loaded only where Spring's web classes are. */
  private static final class Web {
    static Absence notFound(Class<?> body) {
      if (body == Boolean.class
          || Number.class.isAssignableFrom(body)
          || Iterable.class.isAssignableFrom(body)) {
        throw new IllegalArgumentException(
            "its answer for a missing key may not be 404; guard the method that it calls");
      }
      return new Absence(
          key -> ResponseEntity.status(HttpStatus.NOT_FOUND).build(),
          found -> ((ResponseEntity<?>) found).getStatusCode().is2xxSuccessful(),
          false);
    }
  }
}

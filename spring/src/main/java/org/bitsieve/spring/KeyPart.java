package org.bitsieve.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Where a method's arguments have the value of one column.
 *
 * @param name that of the parameter, or of the last property
 * @param getters they lead from the argument to the value
 * @param isMany whether the argument is a collection or an array of values
 * @param sample a value of its type
 */
record KeyPart(String name, int parameter, List<Method> getters, boolean isMany, Object sample) {
  /** It is an integer, a UUID and a text. */
  private static final String ANY_COLUMN = "1".repeat(32);

  private static final List<Object> SAMPLES =
      List.of(
          ANY_COLUMN,
          ANY_COLUMN.getBytes(UTF_8),
          1L,
          1,
          (short) 1,
          (byte) 1,
          BigInteger.ONE,
          new UUID(1, 1));
  private static final Set<Class<?>> COLLECTIONS =
      Set.of(Iterable.class, Collection.class, List.class, Set.class);

  /** Reads {@link Guarded#key}, also as a list in braces. */
  static List<KeyPart> of(Method method, Class<?> owner, String... key) {
    Stream<String> paths =
        key.length == 0
            ? IntStream.range(0, method.getParameterCount()).mapToObj(i -> "p" + i)
            : Stream.of(String.join(",", key).replaceAll("[#{}\\s]|\\(\\)", "").split(",", -1));
    return paths.map(path -> of(method, owner, List.of(path.split("\\.", -1)))).toList();
  }

  private static KeyPart of(Method method, Class<?> owner, List<String> path) {
    List<String> compiled = compiledNames(method);
    List<String> names = parameterNames(method, compiled);
    int place = (names.contains(path.get(0)) ? names : compiled).indexOf(path.get(0));
    if (place < 0 && path.get(0).matches("[pa]\\d{1,3}")) {
      place = Integer.parseInt(path.get(0).substring(1));
    }
    if (place < 0 || place >= names.size()) {
      throw new IllegalArgumentException(
          "it has no parameter %s, only %s; compile with -parameters, or write #p0"
              .formatted(path.get(0), names));
    }
    ResolvableType type = ResolvableType.forMethodParameter(method, place, owner);
    List<Method> getters = new ArrayList<>();
    for (String property : path.subList(1, path.size())) {
      Method getter = getter(type.toClass(), property);
      getters.add(getter);
      type = ResolvableType.forMethodReturnType(getter, type.toClass());
    }
    boolean isMany =
        getters.isEmpty()
            && (COLLECTIONS.contains(type.toClass())
                || (type.isArray() && type.toClass() != byte[].class));
    if (isMany) {
      type = type.isArray() ? type.getComponentType() : type.as(Iterable.class).getGeneric();
    }
    String name = getters.isEmpty() ? names.get(place) : path.get(path.size() - 1);
    return new KeyPart(name, place, getters, isMany, sample(name, type.toClass()));
  }

  private static List<String> compiledNames(Method method) {
    String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
    return names == null ? List.of() : List.of(names);
  }

  /** Spring Data and MyBatis each have a {@code Param}. */
  private static List<String> parameterNames(Method method, List<String> compiled) {
    return IntStream.range(0, method.getParameterCount())
        .mapToObj(
            i ->
                Stream.of(method.getParameterAnnotations()[i])
                    .filter(
                        annotation -> annotation.annotationType().getSimpleName().equals("Param"))
                    .map(annotation -> String.valueOf(AnnotationUtils.getValue(annotation)))
                    .findAny()
                    .orElse(i < compiled.size() ? compiled.get(i) : "p" + i))
        .toList();
  }

  private static Method getter(Class<?> type, String name) {
    PropertyDescriptor property = BeanUtils.getPropertyDescriptor(type, name);
    Method getter =
        property == null ? ReflectionUtils.findMethod(type, name) : property.getReadMethod();
    if (getter == null) {
      throw new IllegalArgumentException(type.getSimpleName() + " has no property " + name);
    }
    ReflectionUtils.makeAccessible(getter);
    return getter;
  }

  private static Object sample(String name, Class<?> type) {
    return SAMPLES.stream()
        .filter(sample -> ClassUtils.isAssignableValue(type, sample))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s is a %s, not an integer, a text, a UUID or bytes; say where the key is, as in key = \"#id\" or \"#%1$s.id\""
                        .formatted(name, type.getSimpleName())));
  }

  @Nullable Object valueIn(@Nullable Object[] arguments) {
    Object value = arguments[parameter];
    for (Method getter : getters) {
      value = value == null ? null : ReflectionUtils.invokeMethod(getter, value);
    }
    return value;
  }
}

package org.bitsieve.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Denies a missing key before this method, its cache and its transaction run. Like {@code
 * Cacheable}, it acts only on calls from another bean.
 *
 * <p>For a missing key the method gives an empty {@code Optional}, collection, {@code Stream},
 * {@code Mono} or {@code Flux}; a {@code ResponseEntity} of 404; null, if it is {@code Nullable} or
 * Kotlin's type is; or a completed {@code CompletableFuture} of one of those. docs/guard.md lists a
 * few more. Any other method needs {@link #whenMissing} or {@link #throwing}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Guarded {
  /** The guard's name, as in {@code bitsieve.guards.NAME}. */
  String value();

  /**
   * Where each of the guard's columns finds its value: a parameter, as {@code "#id"} or {@code
   * "#p0"}, or a property of one, as {@code "#request.id"}. By default, the parameters in their
   * order. A parameter that is a collection or an array of keys loses the missing ones.
   */
  String[] key() default {};

  /** What a boolean method returns for a missing key. It is false if its name says "exists". */
  boolean[] whenMissing() default {};

  /**
   * What the method throws for a missing key. It is made from the key's parts, if a constructor
   * takes them; else from nothing, or from the key as its message.
   */
  Class<? extends Exception>[] throwing() default {};

  /**
   * The guard's column. Give it to confirm that the method finds only rows that have its key there,
   * if its name suggests otherwise, as {@code findByLogin} does for a column {@code username}.
   */
  String column() default "";
}

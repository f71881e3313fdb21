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
 * <p>The method must have a way to say "missing". It must return an {@code Optional}, or be marked
 * {@code Nullable}, or return a boolean and have a name that starts with {@code exists}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Guarded {
  /** The guard's name, as in {@code bitsieve.guards.NAME}. */
  String value();

  /** The name of the parameter that is the key, if the method has several. */
  String key() default "";

  /**
   * The guard's column. Give it to confirm that the method finds only rows that have its key there,
   * if its name suggests otherwise, as {@code findByLogin} does for a column {@code username}.
   */
  String column() default "";
}

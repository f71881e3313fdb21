/**
 * Cache guards in Spring Boot. Name them in {@link org.bitsieve.spring.GuardProperties properties},
 * and put {@link org.bitsieve.spring.Guarded} on the lookups.
 */
@NullMarked
package org.bitsieve.spring;

import org.jspecify.annotations.NullMarked;

/** A cache guard wired into Spring Boot. */
@NullMarked
package org.bitsieve.example;

import org.jspecify.annotations.NullMarked;

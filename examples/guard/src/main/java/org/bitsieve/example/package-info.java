/** A cache guard before PostgreSQL, shared through Redis. */
@NullMarked
package org.bitsieve.example;

import org.jspecify.annotations.NullMarked;

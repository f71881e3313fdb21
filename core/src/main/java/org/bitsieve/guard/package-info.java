/**
 * A {@link org.bitsieve.guard.CacheGuard} denies lookups of keys that do not exist, before they
 * reach a cache or a database.
 */
@NullMarked
package org.bitsieve.guard;

import org.jspecify.annotations.NullMarked;

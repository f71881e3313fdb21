/** Follows the keys that a database commits. Each database's log implements {@code ChangeLog}. */
@NullMarked
package org.bitsieve.internal.changelog;

import org.jspecify.annotations.NullMarked;

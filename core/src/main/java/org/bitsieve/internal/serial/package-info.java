/** Internal: what lets a filter be serialized, by way of its file. */
@NullMarked
package org.bitsieve.internal.serial;

import org.jspecify.annotations.NullMarked;

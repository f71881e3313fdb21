/** Internal: the files of a filter that is built in shards. */
@NullMarked
package org.bitsieve.composite.internal;

import org.jspecify.annotations.NullMarked;

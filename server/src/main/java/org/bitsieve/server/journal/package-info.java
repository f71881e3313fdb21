/** The one writer, and the journal that makes its changes durable. */
@NullMarked
package org.bitsieve.server.journal;

import org.jspecify.annotations.NullMarked;

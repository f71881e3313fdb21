/** A client's connection, and the order and threads in which its requests run. */
@NullMarked
package org.bitsieve.server.session;

import org.jspecify.annotations.NullMarked;

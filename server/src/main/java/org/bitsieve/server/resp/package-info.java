/** The Redis protocol: requests, replies and errors. */
@NullMarked
package org.bitsieve.server.resp;

import org.jspecify.annotations.NullMarked;

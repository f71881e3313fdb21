/** A server's settings. */
@NullMarked
package org.bitsieve.server.config;

import org.jspecify.annotations.NullMarked;

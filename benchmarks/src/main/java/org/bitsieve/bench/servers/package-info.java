/** The suites that talk to a server on loopback. */
@NullMarked
package org.bitsieve.bench.servers;

import org.jspecify.annotations.NullMarked;

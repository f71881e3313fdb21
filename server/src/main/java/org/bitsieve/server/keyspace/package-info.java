/** The keys and the served files, their memory limit, and their dumps. */
@NullMarked
package org.bitsieve.server.keyspace;

import org.jspecify.annotations.NullMarked;

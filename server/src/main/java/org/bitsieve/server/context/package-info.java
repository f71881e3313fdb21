/** What a command is, and what it can reach: its client, and the parts that all clients share. */
@NullMarked
package org.bitsieve.server.context;

import org.jspecify.annotations.NullMarked;

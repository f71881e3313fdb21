/** What the server keeps only while it is in use. */
@NullMarked
package org.bitsieve.server.cache;

import org.jspecify.annotations.NullMarked;

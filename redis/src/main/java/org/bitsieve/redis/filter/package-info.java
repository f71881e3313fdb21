/** A filter as Redis stores it: its manifest, generations and pieces, and the work on them. */
package org.bitsieve.redis.filter;

/** Which Redis processes are known to hold every add, and how that list may change. */
package org.bitsieve.redis.trust;

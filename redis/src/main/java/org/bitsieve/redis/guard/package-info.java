/** The store that cache guards share: their filter, pins and leases. */
package org.bitsieve.redis.guard;

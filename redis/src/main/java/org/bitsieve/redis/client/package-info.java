/** Connections to Redis, and pipelines that find the primaries, retry and wait for replicas. */
package org.bitsieve.redis.client;

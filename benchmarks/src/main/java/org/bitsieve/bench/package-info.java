/**
 * Benchmarks. {@link org.bitsieve.bench.Bench} runs suites; each times Bitsieve and its peers on
 * the same keys, and checks their answers.
 */
@NullMarked
package org.bitsieve.bench;

import org.jspecify.annotations.NullMarked;

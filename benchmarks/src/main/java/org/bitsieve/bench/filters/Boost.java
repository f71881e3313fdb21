package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;

/** Boost.Bloom, in a C++ program that is compiled against the headers in {@code BOOST_INCLUDE}. */
record Boost(Trial bulk, Trial single) {
  /** Returns nothing, and says why, if the headers are missing. */
  static Optional<Boost> run(int keys, double fpp) throws IOException, InterruptedException {
    Path headers = Path.of(System.getenv().getOrDefault("BOOST_INCLUDE", "/usr/include"));
    if (!Files.exists(headers.resolve("boost/bloom.hpp"))) {
      System.err.println("Boost is skipped: set BOOST_INCLUDE to the headers of 1.90 or later");
      return Optional.empty();
    }
    Path program = Harness.DIR.resolve("boost");
    new Job(
            "c++",
            "-O3",
            "-march=native",
            "-DNDEBUG",
            "-std=c++17",
            "-I",
            headers,
            "-o",
            program,
            "benchmarks/src/main/cpp/boost.cpp")
        .time(1);
    double[] found =
        Stream.of(new Job(program, keys, fpp).output().split(" ", -1))
            .mapToDouble(Double::parseDouble)
            .toArray();
    return Optional.of(
        new Boost(
            new Trial(found[0], Double.NaN, found[2], Double.NaN, found[3], found[4]),
            new Trial(Double.NaN, Double.NaN, found[1], Double.NaN, found[3], found[4])));
  }
}

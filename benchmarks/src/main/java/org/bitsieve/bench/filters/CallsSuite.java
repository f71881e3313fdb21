package org.bitsieve.bench.filters;

import java.util.List;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/**
 * What the lookups of {@link EverydaySuite} leave out: adds to a grown filter, UUIDs, and other
 * peers.
 */
public final class CallsSuite {
  private static final int KEYS = 20_000_000;
  private static final int FEW_KEYS = 1_000_000;
  private static final String GUAVA = "Guava";
  private static final String FAST_FILTER = "FastFilter";

  private CallsSuite() {}

  public static void run() throws Exception {
    Table table =
        new Table("", "peer", "ns", "peer's ns", "times its speed", "rate, %", "peer's rate, %");
    for (int keys : List.of(FEW_KEYS, KEYS)) {
      double ours = Trial.run("scalable-grown-single", keys, 0.01, Keys.Type.LONGS).add();
      double guava = Trial.run("guava", keys, 0.01, Keys.Type.LONGS).add();
      table.row(
          "Add to a grown filter of %,d".formatted(keys),
          GUAVA,
          ours,
          guava,
          guava / ours,
          "-",
          "-");
    }
    row(
        table,
        "10^6 UUIDs",
        GUAVA,
        Trial.run("bloom-single", FEW_KEYS, 0.01, Keys.Type.UUIDS),
        Trial.run("guava", FEW_KEYS, 0.01, Keys.Type.UUIDS));
    Trial fuse = longs("fastfilter-fuse", FamilySuite.FUSE_FPP);
    row(table, "`fuse`", FAST_FILTER, longs("fuse-single", FamilySuite.FUSE_FPP), fuse);
    row(
        table,
        "`fuse`, in batches of 1,000",
        FAST_FILTER,
        longs("fuse-thousands", FamilySuite.FUSE_FPP),
        fuse);
    row(
        table,
        "`cuckoo`",
        FAST_FILTER,
        longs("cuckoo-single", 0x1p-14),
        longs("fastfilter-cuckoo", 0x1p-14));
  }

  private static Trial longs(String name, double fpp) throws Exception {
    return Trial.run(name, KEYS, fpp, Keys.Type.LONGS);
  }

  private static void row(Table table, String name, String peerName, Trial ours, Trial peer) {
    table.row(
        name,
        peerName,
        ours.query(),
        peer.query(),
        peer.query() / ours.query(),
        100 * ours.rate(),
        100 * peer.rate());
  }
}

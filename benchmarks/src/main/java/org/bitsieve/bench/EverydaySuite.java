package org.bitsieve.bench;

import java.util.List;

/**
 * The calls that programs mostly make: single ones, on grown filters, text, UUIDs and low rates.
 */
final class EverydaySuite {
  private static final int KEYS = 20_000_000;
  private static final int FEW_KEYS = 1_000_000;
  private static final String GUAVA = "Guava";
  private static final String FAST_FILTER = "FastFilter";

  private EverydaySuite() {}

  static void run() throws Exception {
    Table table =
        new Table("", "peer", "ns", "peer's ns", "times its speed", "rate, %", "peer's rate, %");
    Trial guava = longs("guava", 0.01);
    Trial grown = longs("scalable-grown-single", 0.01);
    table.row(
        "Add to a grown filter",
        GUAVA,
        grown.add(),
        guava.add(),
        guava.add() / grown.add(),
        "-",
        "-");
    row(table, "Grown filter", GUAVA, grown, guava);
    row(table, "Grown filter, in batches", GUAVA, longs("scalable-grown", 0.01), guava);
    for (Keys.Type type : List.of(Keys.Type.UUIDS, Keys.Type.URLS)) {
      row(
          table,
          "10^6 " + (type == Keys.Type.URLS ? "URLs" : "UUIDs"),
          GUAVA,
          Trial.run("bloom-single", FEW_KEYS, 0.01, type),
          Trial.run("guava", FEW_KEYS, 0.01, type));
    }
    row(table, "At 0.1%", GUAVA, longs("bloom-single", 1e-3), longs("guava", 1e-3));
    row(table, "At 10^-6", GUAVA, longs("bloom-single", 1e-6), longs("guava", 1e-6));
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

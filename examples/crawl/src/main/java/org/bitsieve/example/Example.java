package org.bitsieve.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * Serves a generated site on loopback, kills the crawler halfway, and resumes it. The argument is a
 * scratch folder.
 */
public final class Example {
  private static final int PAGES = 4000;
  private static final AtomicIntegerArray ASKED = new AtomicIntegerArray(PAGES);
  private static final AtomicIntegerArray SERVED = new AtomicIntegerArray(PAGES);
  private static final CountDownLatch HALFWAY = new CountDownLatch(PAGES / 2);

  private Example() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext("/", Example::serve);
    site.start();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder crawler =
        new ProcessBuilder(
                java,
                "-Djava.io.tmpdir=" + args[0],
                "-cp",
                System.getProperty("java.class.path"),
                Crawler.class.getName(),
                args[0],
                "http://127.0.0.1:" + site.getAddress().getPort() + "/0")
            .inheritIO();
    Process first = crawler.start();
    boolean reachedHalfway = HALFWAY.await(2, TimeUnit.MINUTES);
    first.destroyForcibly().waitFor();
    long beforeKill = pagesServed(1);
    int status = crawler.start().waitFor();
    site.stop(0);

    System.out.printf(
        "killed after %,d pages; %,d of %,d fetched in all, %d of them twice%n",
        beforeKill, pagesServed(1), PAGES, pagesServed(2));
    // Each thread may have had one page in hand.
    if (!reachedHalfway
        || status != 0
        || beforeKill == PAGES
        || pagesServed(1) < PAGES
        || pagesServed(2) > 2) {
      throw new AssertionError("the crawl missed or repeated pages");
    }
  }

  private static long pagesServed(int times) {
    return IntStream.range(0, PAGES).filter(page -> SERVED.get(page) >= times).count();
  }

  /** Pages form a tree, with links back and to fragments. One in a hundred is busy at first. */
  private static void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      int page = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
      if (ASKED.incrementAndGet(page) == 1 && page % 100 == 99) {
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      String links = "<a href=\"/%d\"></a><a href=\"/%d\"></a><a href=\"/%d#top\"></a>";
      byte[] body =
          links.formatted((2 * page + 1) % PAGES, (2 * page + 2) % PAGES, page / 3).getBytes(UTF_8);
      SERVED.incrementAndGet(page);
      HALFWAY.countDown();
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}

package org.bitsieve.example;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.bitsieve.crawl.Request;
import org.bitsieve.crawl.SeenSet;

/** The part to copy: a crawler on two threads. The arguments are its folder and its first URL. */
public final class Crawler {
  private static final Pattern LINK = Pattern.compile("href=\"([^\"]+)\"");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Crawler() {}

  public static void main(String[] args) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (SeenSet seen = SeenSet.open(Path.of(args[0]))) {
      seen.offer(Request.of(args[1]));
      Callable<SeenSet> worker = () -> crawl(seen);
      for (Future<SeenSet> done : threads.invokeAll(List.of(worker, worker))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static SeenSet crawl(SeenSet seen) throws IOException, InterruptedException {
    while (!seen.isDone()) {
      Optional<Request> claim = seen.claim();
      if (claim.isEmpty()) {
        // The other thread may yet find links.
        Thread.sleep(5);
        continue;
      }
      URI page = URI.create(claim.get().text());
      HttpResponse<String> response;
      try {
        response =
            HTTP.send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString());
      } catch (IOException | InterruptedException e) {
        seen.release(claim.get());
        throw e;
      }
      if (response.statusCode() == 503) {
        seen.release(claim.get());
        continue;
      }
      // Links first: a kill between the two then repeats the page, and loses nothing.
      seen.offerAll(
          LINK.matcher(response.body())
              .results()
              .map(link -> Request.of(page.resolve(link.group(1)).toString()))
              .toList());
      seen.finish(claim.get());
    }
    return seen;
  }
}

package org.bitsieve.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import kotlin.text.Regex;
import org.bitsieve.testing.Database;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ResolvableType;
import org.springframework.data.repository.query.Param;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The lookups are those of a proxy, as a repository's or a mapper's are. Only key 1 exists. */
@Timeout(120)
class GuardedTest {
  private static final List<List<Object>> calls = new CopyOnWriteArrayList<>();
  private static volatile Object answer;
  private static Database postgres;
  private static ConfigurableApplicationContext app;
  private static Lookups lookups;

  record Login(long tenant, String username) {}

  static class NoSuchUser extends Exception {
    NoSuchUser(long id) {
      super("user " + id);
    }
  }

  interface Base<K> {
    @Guarded("users")
    List<String> findAllById(Iterable<K> ids);
  }

  interface Lookups extends Base<Long> {
    @Guarded(value = "users", whenMissing = true)
    boolean isFree(long id);

    @Guarded(value = "users", throwing = NoSuchUser.class)
    String require(long id) throws NoSuchUser;

    @Guarded("users")
    Set<String> roles(long id);

    @Guarded("users")
    Stream<String> stream(long id);

    @Guarded("users")
    ResponseEntity<String> respond(long id);

    @Guarded("users")
    CompletableFuture<Optional<String>> later(long id);

    @Guarded(value = "users", throwing = NoSuchElementException.class)
    CompletableFuture<String> requireLater(long id);

    @Guarded("users")
    Mono<Boolean> existsById(long id);

    @Guarded("users")
    Mono<String> mono(long id);

    @Guarded("users")
    Flux<String> findByIdIn(Set<Long> ids);

    @Guarded(value = "users", key = "wanted")
    Map<Long, String> names(String language, @Param("wanted") long... ids);

    @Guarded(value = "users", key = "#id")
    Optional<String> byItsCompiledName(@Param("wanted") long id);

    @Guarded("logins")
    Optional<String> findByTenantAndUsername(long tenant, String username);

    @Guarded(value = "logins", key = "{#login.tenant, #p0.username()}")
    Optional<String> find(Login login);
  }

  @EnableAutoConfiguration
  static class App {
    @Bean
    Lookups lookups(JdbcTemplate jdbc) {
      jdbc.execute(
          "CREATE TABLE IF NOT EXISTS users AS SELECT 1 AS id, 1 AS tenant, 'ann' AS username");
      return (Lookups)
          Proxy.newProxyInstance(
              Lookups.class.getClassLoader(),
              new Class<?>[] {Lookups.class},
              (proxy, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                  return method.invoke(this, arguments);
                }
                calls.add(Arrays.asList(arguments));
                return answer;
              });
    }
  }

  private static ConfigurableApplicationContext start(Class<?>... more) {
    return new SpringApplicationBuilder(App.class)
        .sources(more)
        .properties(
            "spring.datasource.url=" + postgres.url(),
            "spring.main.banner-mode=off",
            "logging.level.root=off",
            "bitsieve.guards.users.audit=0",
            "bitsieve.guards.users.fpp=1e-9",
            "bitsieve.guards.logins.table=users",
            "bitsieve.guards.logins.column=tenant,username",
            "bitsieve.guards.logins.audit=0",
            "bitsieve.guards.logins.fpp=1e-9")
        .run();
  }

  @BeforeAll
  static void startService() throws IOException {
    postgres = Database.postgres();
    app = start();
    lookups = app.getBean(Lookups.class);
    Stream.of("users", "logins")
        .forEach(name -> app.getBean(Guards.class).get(name).ready().join());
  }

  @AfterAll
  static void stopService() {
    if (app != null) {
      app.close();
    }
    if (postgres != null) {
      postgres.close();
    }
  }

  @BeforeEach
  void forgetCalls() {
    calls.clear();
  }

  @Test
  void eachTypeSaysMissingInItsOwnWay() {
    assertThat(lookups.isFree(2)).isTrue();
    assertThatThrownBy(() -> lookups.require(2))
        .isInstanceOf(NoSuchUser.class)
        .hasMessage("user 2");
    assertThat(lookups.roles(2)).isEmpty();
    assertThat(lookups.stream(2)).isEmpty();
    assertThat(lookups.respond(2).getStatusCode().value()).isEqualTo(404);
    assertThat(lookups.later(2)).isCompletedWithValue(Optional.empty());
    assertThatThrownBy(lookups.requireLater(2)::join)
        .hasCauseInstanceOf(NoSuchElementException.class);
    assertThat(lookups.byItsCompiledName(2)).isEmpty();
    assertThat(calls).isEmpty();

    answer = Mono.error(new AssertionError("subscribed"));
    assertThat(lookups.existsById(2).block()).isFalse();
    assertThat(lookups.mono(2).block()).isNull();
  }

  @Test
  void aPublisherIsJudgedAtEachSubscription() {
    answer = Mono.just("ann");
    Mono<String> found = lookups.mono(1);
    assertThat(calls).as("the method runs where its caller's thread-locals are").hasSize(1);
    assertThat(found.repeat(1).collectList().block()).hasSize(2);

    answer = Mono.just("new");
    Mono<String> later = lookups.mono(7);
    assertThat(later.block()).isNull();
    app.getBean(JdbcTemplate.class).execute("INSERT INTO users (id) VALUES (7)");
    assertThat(later.block()).isEqualTo("new");
  }

  @Test
  void aCollectionLosesItsMissingKeys() {
    assertThat(lookups.findAllById(List.of(2L, 3L))).isEmpty();
    assertThat(calls).isEmpty();

    answer = List.of("ann");
    Iterator<Long> once = List.of(2L, 1L).iterator();
    assertThat(lookups.findAllById(() -> once)).containsExactly("ann");
    lookups.findAllById(Arrays.asList(2L, null));
    answer = Flux.just("ann", "bob");
    assertThat(lookups.findByIdIn(Set.of(1L, 2L)).collectList().block())
        .containsExactly("ann", "bob");
    answer = Map.of();
    lookups.names("en", 3, 1, 2);

    assertThat(calls.stream().map(arguments -> arguments.get(arguments.size() - 1)))
        .containsExactly(List.of(1L), Arrays.asList(2L, null), Set.of(1L), new long[] {1});
  }

  @Test
  void aKeyHasSeveralParametersOrProperties() {
    answer = Optional.of("row");
    assertThat(lookups.findByTenantAndUsername(1, "ann")).isPresent();
    assertThat(lookups.find(new Login(1, "ann"))).isPresent();
    assertThat(lookups.find(null)).isPresent();
    assertThat(lookups.findByTenantAndUsername(2, "ann")).isEmpty();
    assertThat(lookups.find(new Login(1, "bob"))).isEmpty();
  }

  @Test
  void aKotlinMethodMayReturnNullIfItsTypeSaysSo() throws Exception {
    Guarded guarded = Lookups.class.getMethod("mono", long.class).getAnnotation(Guarded.class);
    Method nullable = Regex.class.getMethod("matchEntire", CharSequence.class);
    Method never = Regex.class.getMethod("replace", CharSequence.class, String.class);
    ResolvableType text = ResolvableType.forClass(String.class);

    assertThat(Absence.of(nullable, guarded, text, false, List.of())).isEqualTo(Absence.NULL);
    assertThatThrownBy(() -> Absence.of(never, guarded, text, false, List.of()))
        .hasMessageContaining("Optional");
  }

  interface Refused {
    @Guarded("users")
    Optional<String> find(Login login);

    @Guarded(value = "users", key = "#login.id")
    Optional<String> misspelt(Login login);

    @Guarded("users")
    boolean isFree(long id);

    @Guarded("users")
    boolean nonExists(long id);

    @Guarded("users")
    Map<String, Object> rowOrNull(long id);

    @Guarded("users")
    Deque<String> queue(long id);

    @Guarded("users")
    boolean existsAll(List<Long> ids);

    @Guarded("users")
    ResponseEntity<List<String>> orders(long id);
  }

  static class Swapped {
    @Guarded("logins")
    public Optional<String> find(String username, String tenant) {
      return Optional.empty();
    }
  }

  static class OfAnotherType {
    @Guarded("users")
    public Optional<String> find(UUID id) {
      return Optional.empty();
    }
  }

  @Test
  void whatCannotBeJudgedStopsTheStart() {
    for (Method method : Refused.class.getMethods()) {
      assertThatThrownBy(() -> GuardedMethod.of(method, Refused.class))
          .as(method.getName())
          .hasMessageContaining("cannot be @Guarded");
    }
    assertThatThrownBy(() -> start(Swapped.class))
        .hasStackTraceContaining("username in the place of tenant");
    assertThatThrownBy(() -> app.getAutowireCapableBeanFactory().createBean(Swapped.class))
        .hasStackTraceContaining("in the place of");
    assertThatThrownBy(() -> start(OfAnotherType.class)).hasStackTraceContaining("not of the type");
    assertThatThrownBy(() -> app.getAutowireCapableBeanFactory().createBean(OfAnotherType.class))
        .hasStackTraceContaining("not of the type");
  }

  abstract static class Generic<K> {
    @Guarded("users")
    public List<String> findAllById(Iterable<K> ids) {
      return List.of("row");
    }
  }

  /** The compiler gives it a bridge method, which has no type arguments. */
  public static class Inheriting extends Generic<Long> {}

  @Test
  void aMethodOfAGenericBaseClassIsGuarded() {
    Inheriting bean = app.getAutowireCapableBeanFactory().createBean(Inheriting.class);
    assertThat(bean.findAllById(List.of(2L))).isEmpty();
  }
}

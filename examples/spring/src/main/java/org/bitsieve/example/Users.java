package org.bitsieve.example;

import java.util.Optional;
import org.bitsieve.spring.Guarded;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.repository.Repository;

/** Lookups pass the guard, then the cache, then the database. Writes need nothing. */
public interface Users extends Repository<User, Long> {
  @Guarded("users")
  @Cacheable(cacheNames = "users", unless = "#result == null")
  Optional<User> findById(long id);

  @Guarded(value = "users", key = "#id")
  boolean existsByNameAndId(String name, long id);

  User save(User user);
}

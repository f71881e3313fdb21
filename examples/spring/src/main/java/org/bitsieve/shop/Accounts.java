package org.bitsieve.shop;

import java.util.Optional;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.bitsieve.spring.Guarded;
import org.springframework.cache.annotation.Cacheable;

/** Lookups pass the guard, then Redis, then the database. */
@Mapper
public interface Accounts {
  @Guarded(
      value = "accounts",
      key = {"#tenant", "#username"})
  @Cacheable(cacheNames = "emails", unless = "#result == null")
  @Select("SELECT email FROM accounts WHERE tenant = #{tenant} AND username = #{username}")
  Optional<String> findEmail(@Param("tenant") long tenant, @Param("username") String username);
}

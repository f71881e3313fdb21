package org.bitsieve.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryNameTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "find",
        "findByUserName",
        "existsByUserNameIs",
        "findFirstByUserNameOrderByAge",
        "findByUserNameOrNull",
        "findByUserNameAndDeletedFalse",
        "loadUserByUsernameWithRoles"
      })
  void takesALookupOfTheColumn(String name) {
    assertThat(QueryName.doubt(name, 0, 1, "user_name", String::strip)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "findById",
        "existsByUserNameIgnoreCase",
        "findByUserNameAndActiveTrueAllIgnoreCase",
        "findByUserNameOrEmail",
        "findByUserNameAndBioStartingWithOrEmail",
        "findByUserNameOrderByAgeAllIgnoreCase",
        "findByUserNameLike",
        "existsByUserNameNot",
        "findFirstByUserNameGreaterThan"
      })
  void doubtsANameThatFindsOtherRows(String name) {
    assertThat(QueryName.doubt(name, 0, 1, "user_name", String::strip)).isNotNull();
  }

  @Test
  void looksAtTheKeysOwnPartAndAtTheNormalizer() {
    assertThat(QueryName.doubt("findByTenantAndEmail", 1, 2, "email", String::strip)).isNull();
    assertThat(QueryName.doubt("findByTenantAndEmail", 0, 2, "email", String::strip))
        .contains("email");
    assertThat(
            QueryName.doubt(
                "findByEmailIgnoreCase", 0, 1, "email", key -> key.toLowerCase(Locale.ROOT)))
        .isNull();
  }
}

package org.bitsieve.spring;

import static org.assertj.core.api.Assertions.assertThat;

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
    assertThat(QueryName.doubt(name, 0, 1, "user_name", false)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "findById",
        "existsByUserNameIgnoreCase",
        "findByUserNameAndActiveTrueAllIgnoreCase",
        "findByUserNameOrEmail",
        "findByUserNameLike",
        "existsByUserNameNot",
        "findFirstByUserNameGreaterThan"
      })
  void doubtsANameThatFindsOtherRows(String name) {
    assertThat(QueryName.doubt(name, 0, 1, "user_name", false)).isNotNull();
  }

  @Test
  void looksAtTheKeysOwnPartAndAtTheNormalizer() {
    assertThat(QueryName.doubt("findByTenantAndEmail", 1, 2, "email", false)).isNull();
    assertThat(QueryName.doubt("findByTenantAndEmail", 0, 2, "email", false)).contains("email");
    assertThat(QueryName.doubt("findByEmailIgnoreCase", 0, 1, "email", true)).isNull();
  }
}

package org.bitsieve.internal.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggedStatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "HARMLESS|/* users */ COMMIT",
        "HARMLESS|ALTER TABLE users_old DROP id",
        "EXTENDS|alter table `shop`.`users` add age int",
        "EXTENDS|DROP INDEX aged ON users",
        "MAY_HIDE_KEYS|ALTER TABLE users ADD age int AFTER name",
        "MAY_HIDE_KEYS|ALTER TABLE users ADD age int, DROP name",
        "MAY_HIDE_KEYS|/*!40000 ALTER TABLE USERS DROP id */",
        "MAY_HIDE_KEYS|RENAME TABLE/*!50001users*/TO other",
        "MAY_HIDE_KEYS|CREATE TEMPORARY TABLE other SELECT writes()",
        "MAY_HIDE_KEYS|INSERT INTO other VALUES (1)"
      })
  void tellsWhatAStatementCanDo(LoggedStatement expected, String sql) {
    assertThat(LoggedStatement.of(sql, "users")).isEqualTo(expected);
  }
}

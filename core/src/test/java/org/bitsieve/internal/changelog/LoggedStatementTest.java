package org.bitsieve.internal.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggedStatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false|/* users */ COMMIT",
        "false|ALTER TABLE users_old DROP id",
        "true|alter table `shop`.`users` add age int",
        "false|ANALYZE LOCAL TABLE users",
        "true|ANALYZE UPDATE users SET id = 7",
        "true|/*!40000 ALTER TABLE USERS DROP id */",
        "true|RENAME TABLE/*!50001users*/TO other",
        "true|CREATE TEMPORARY TABLE other SELECT writes()",
        "true|INSERT INTO other VALUES (1)"
      })
  void tellsWhatAStatementCanDo(boolean expected, String sql) {
    assertThat(LoggedStatement.mayHideKeys(sql, "users")).isEqualTo(expected);
  }
}

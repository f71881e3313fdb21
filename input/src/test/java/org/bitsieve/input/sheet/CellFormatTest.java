package org.bitsieve.input.sheet;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.00 CHF|15|15",
        "0 \"days\"|5|5",
        "#,##0|1234|1234",
        "00000|123456|123456",
        "00000|1.5|1.5",
        "00000-0000|12345678|01234-5678",
        "000\\.000\\.000\\-00|7|000.000.000-07",
        "\"C0\"000;@|7|C0007",
        "[$-409]d-mmm|1|1900-01-01",
        "m/d/yy h:mm|46024|2026-01-02",
        "mm:ss.0|0.5|12:00:00",
        "[h]:mm|1.5|1.5"
      })
  void aNumberHasOneKey(String code, BigDecimal stored, String key) {
    assertThat(CellFormat.of(code).cell(stored, false).text()).isEqualTo(key);
  }
}
